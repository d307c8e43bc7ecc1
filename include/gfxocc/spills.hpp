// The instructions with which a kernel and its callees spill. The fields are named as in the JSON;
// docs/pressure.md says how spills are recognised.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Spill instructions, stores and loads together.
struct SpillCounts {
  int scratch = 0;
  int agpr = 0;
  int lane = 0;
  bool operator==(const SpillCounts&) const = default;
};

enum class SpillKind : std::uint8_t { scratch, agpr, lane };

constexpr std::string_view name_of(SpillKind kind) {
  if (kind == SpillKind::scratch) return "scratch";
  return kind == SpillKind::agpr ? "agpr" : "lane";
}

constexpr int SpillCounts::* count_of(SpillKind kind) {
  if (kind == SpillKind::scratch) return &SpillCounts::scratch;
  return kind == SpillKind::agpr ? &SpillCounts::agpr : &SpillCounts::lane;
}

/// The spill instructions of one kind, line and loop depth.
struct Spill {
  SpillKind kind = SpillKind::scratch;
  Location location;
  AddressRange addresses;
  int loop_depth = 0;
  int stores = 0;
  int loads = 0;
  Text callee{};    ///< Null in the kernel itself. A callee's `loop_depth` includes its call's.
  double runs = 1;  ///< The most of any of them; see `LoopFacts::runs`.
};

/// The scratch instructions of one line and loop depth that are no spills.
struct PrivateAccess {
  Location location;
  AddressRange addresses;
  int loop_depth = 0;
  int stores = 0;
  int loads = 0;
  Text callee{};  ///< As for a spill.
  double runs = 1;
};

struct SpillCode {
  std::vector<Spill> spills;                   ///< With those of callees; deepest loop first.
  std::vector<PrivateAccess> private_scratch;  ///< Likewise.
  int private_accesses = 0;                    ///< Those instructions, in the kernel itself.
  bool is_complete = true;  ///< If not, code that cannot be followed may have more.
};

/// Empty if the kernel has kept no `spill_code`.
inline std::span<const Spill> spills_of(const Kernel& kernel) {
  return kernel.spill_code ? kernel.spill_code->spills : std::span<const Spill>();
}

}  // namespace gfxocc
