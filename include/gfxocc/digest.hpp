// What comparing two builds of a kernel takes from its code. It is small, so that a baseline can
// keep it, and only kernels whose code has changed need to be analysed.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/advise.hpp"

namespace gfxocc {

/// The gravest piece of advice of one code.
struct KnownFault {
  AdviceCode code = AdviceCode::next_level;
  bool is_minor = false;
  std::string finding{};  ///< A baseline keeps neither this nor the location.
  Location location{};
};

/// What counts as a kernel's work: the first of these that it does any of.
enum class WorkUnit : std::uint8_t { matrix_flops, flops, bytes_stored };

inline constexpr std::array<std::string_view, 3> work_unit_names{"matrix_flops", "flops",
                                                                 "bytes_stored"};

/// One trip of one wave through the loop that does most work, or through a kernel without one.
struct HotCode {
  bool is_loop = false;
  WorkUnit unit = WorkUnit::bytes_stored;
  double work = 0;
  double instructions = 0;
  double global_loads = 0;
  double global_load_bytes = 0;  ///< For each lane, of all of them.
  double lds_accesses = 0;
  double lds_bytes = 0;
  double waits = 0;
  double agpr_copies = 0;
  double lane_copies = 0;

  // Of the whole kernel.
  double work_per_byte = 0;  ///< For each byte that it loads from global memory; 0 without any.
  double unknown_lds = 0;    ///< Accesses that may run, and whose addresses are not known.
  double unknown_global = 0;

  // Estimates, which are absent on a target without rules.
  std::optional<double> busy_matrix;
  std::optional<double> busy_valu;
  std::optional<double> busy_lds;
  std::optional<double> busy_vmem;
  /// Cycles of a SIMD for a thousand units of work: as it is, at half and at double the latency,
  /// and with every unknown address at its worst. Absent also where one trip says too little.
  std::optional<double> cycles;
  std::optional<double> cycles_fast_memory;
  std::optional<double> cycles_slow_memory;
  std::optional<double> cycles_worst_addresses;
};

/// Calls `visit(key, member)` for each figure of `HotCode`, by its name in the JSON.
constexpr void for_each_figure(const auto& visit) {
  visit("work", &HotCode::work);
  visit("instructions", &HotCode::instructions);
  visit("global_loads", &HotCode::global_loads);
  visit("global_load_bytes", &HotCode::global_load_bytes);
  visit("lds_accesses", &HotCode::lds_accesses);
  visit("lds_bytes", &HotCode::lds_bytes);
  visit("waits", &HotCode::waits);
  visit("agpr_copies", &HotCode::agpr_copies);
  visit("lane_copies", &HotCode::lane_copies);
  visit("work_per_byte", &HotCode::work_per_byte);
  visit("unknown_lds", &HotCode::unknown_lds);
  visit("unknown_global", &HotCode::unknown_global);
  visit("busy_matrix", &HotCode::busy_matrix);
  visit("busy_valu", &HotCode::busy_valu);
  visit("busy_lds", &HotCode::busy_lds);
  visit("busy_vmem", &HotCode::busy_vmem);
  visit("cycles", &HotCode::cycles);
  visit("cycles_fast_memory", &HotCode::cycles_fast_memory);
  visit("cycles_slow_memory", &HotCode::cycles_slow_memory);
  visit("cycles_worst_addresses", &HotCode::cycles_worst_addresses);
}

struct Digest {
  std::vector<KnownFault> faults;  ///< In the order of their codes.
  /// The codes that the version which stored it had no rule for. It is not known to lack those.
  std::vector<AdviceCode> unjudged;
  HotCode hot;
  std::uint32_t launch = 0;  ///< The `launch_fingerprint` of the kernel that it was made for.

  /// Null if it has none of that code, not even a minor one.
  [[nodiscard]] const KnownFault* find(AdviceCode code) const {
    const auto found = std::ranges::find(faults, code, &KnownFault::code);
    return found != faults.end() ? &*found : nullptr;
  }
};

/// Of all that the user has said of a launch and that the faults depend on.
std::uint32_t launch_fingerprint(const Kernel& kernel);

}  // namespace gfxocc
