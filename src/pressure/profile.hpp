// A kernel instruction by instruction. Machine code and MIR both end here, and all that is reported
// is worked out from this alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"
#include "gfxocc/pressure.hpp"
#include "pressure/source_files.hpp"

namespace gfxocc::pressure {

struct Sample {
  std::uint64_t address = 0;
  Registers live;
  Position position;
  std::uint32_t block = 0;
  int loop_depth = 0;
};

struct Scope {
  std::string function;
  Position position;
};

/// Vector registers that are live at the peak, and the instruction that wrote them.
struct Holding {
  Position position;
  std::optional<std::uint64_t> address;  ///< Absent for what is set before the first instruction.
  std::uint64_t block = 0;               ///< Any number that tells basic blocks apart.
  int registers = 0;
};

struct SpillAccess {
  std::size_t sample = 0;
  SpillKind kind = SpillKind::scratch;
  bool is_store = false;
};

struct Profile {
  std::vector<Sample> samples;  ///< In layout order.
  std::vector<SpillAccess> spills;
  int private_accesses = 0;
  std::optional<AllocationCause> allocation;

  // At the sample that `first_peak()` gives.
  std::vector<Scope> scopes;
  std::vector<Scope> callee_scopes;
  std::vector<Holding> holdings;

  // By sample, at the depth `instructions`.
  std::vector<std::string> texts;
  std::vector<std::string> live_sets;

  bool approximate = false;
  std::vector<Note> notes;

  /// The highest count of each kind.
  [[nodiscard]] Registers peak() const;

  /// There must be a sample.
  [[nodiscard]] std::size_t first_peak() const;

  /// Gives each instruction without a line, such as the compiler's own copies and spills, that of
  /// the one before it in its block, or else after it. Returns the sample each line is from.
  std::vector<std::size_t> lend_lines();
};

void raise_to(Registers& most, const Registers& live);

}  // namespace gfxocc::pressure
