// The counters of pending memory operations, which accesses raise and waits let run down.
#pragma once

#include "isa/operation.hpp"

namespace gfxocc::machine {

/// An instruction that issues or awaits memory operations.
struct CounterEvent {
  enum class Kind : std::uint8_t { load, other_access, wait, call };
  /// LDS and scalar loads have one counter before gfx12, but are told apart here.
  enum Counter : std::uint8_t { vector, store, lds, scalar, sample, counter_count };
  static constexpr std::uint8_t no_wait = UINT8_MAX;

  Kind kind = Kind::wait;
  Counter counter = vector;  ///< Of an access.
  bool is_flat = false;      ///< Then it raises `lds` too.
  /// Of a wait, how many operations each counter may still have pending after it.
  std::array<std::uint8_t, counter_count> limits{no_wait, no_wait, no_wait, no_wait, no_wait};
};

std::optional<CounterEvent> counter_event_of(const Operation& operation, int generation);

}  // namespace gfxocc::machine
