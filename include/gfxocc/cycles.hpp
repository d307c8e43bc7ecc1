// Where a trip of a kernel's hot code goes. The fields are named as in the JSON; docs/cycles.md
// gives the method and its limits. None of them is a kernel's time.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gfxocc/location.hpp"
#include "gfxocc/output.hpp"
#include "gfxocc/saving.hpp"

namespace gfxocc {

enum class ProfileKind : std::uint8_t { thread_trace, pc_samples };

constexpr std::string_view name_of(ProfileKind kind) {
  return kind == ProfileKind::thread_trace ? "thread_trace" : "pc_samples";
}

/// The figures are sums over all that the profiler saw.
struct MeasuredInstruction {
  std::string text;
  std::string source;  ///< `file:line`, of the innermost inlined function.
  double hits = 0;     ///< How often it ran; of samples, 0.
  double time = 0;     ///< In cycles, with the gap before it; or in samples.
  double stall = 0;    ///< The part of that in which it could not issue.
};

struct MeasuredFunction {
  std::int64_t code_object = 0;  ///< The loader's number for it.
  std::uint64_t address = 0;
  std::map<std::uint64_t, MeasuredInstruction> instructions;  ///< By bytes from that address.
};

/// A thread trace or PC samples of one kernel.
struct MeasuredCode {
  ProfileKind kind = ProfileKind::thread_trace;
  /// The kernel, and the callees that the profile has, by the names of their symbols.
  std::map<std::string, std::shared_ptr<const MeasuredFunction>, std::less<>> functions;
};

/// A load or a store that a wait retires.
struct AwaitedAccess {
  std::uint64_t address = 0;
  Location location;
  WaitKind counter = WaitKind::vmem;
  int trips_ahead = 0;                    ///< 0 if it is issued in the trip of its wait.
  std::int64_t instructions_between = 0;  ///< From it to the wait.
  /// Of the newest load that its own address or its guard depends on.
  std::optional<std::uint64_t> needs_address;
};

// Below, `cycles` are of one wave in one trip, and absent for samples. A `share` is of that trip.

struct WaitCycles {
  std::uint64_t address = 0;
  Location location;
  WaitKind counter = WaitKind::vmem;  ///< The one that it waits for longest.
  std::optional<double> cycles;
  double share = 0;
  std::optional<double> estimated_share;  ///< Beside a measured one.
  std::vector<AwaitedAccess> loads;
  std::vector<AwaitedAccess> stores;
};

/// A wait's stall counts for the lines of its loads.
struct LineCycles {
  Location location;
  std::optional<double> cycles;
  double share = 0;
  double waiting = 0;                   ///< The part of the share that is spent waiting.
  std::optional<WaitKind> waits_for{};  ///< For the most part.
};

struct FunctionCycles {
  std::string function;
  double share = 0;  ///< With the functions that are inlined into it.
  double own_share = 0;
};

/// Here a wait keeps its stall.
struct InstructionCycles {
  std::uint64_t address = 0;
  Location location;
  std::string text;
  std::optional<double> cycles;
  double share = 0;
  double waiting = 0;
};

struct Cycles {
  std::optional<ProfileKind> profile;  ///< Absent for an estimate.
  bool is_loop = false;                ///< Else the trip is the whole body of a function.
  std::uint64_t address = 0;
  Location location;
  std::optional<double> kernel_share;  ///< Of all that a profile has of the kernel.

  std::optional<double> waves_per_simd;
  std::optional<double> per_trip;  ///< Cycles in which each of a SIMD's waves makes one trip.
  std::optional<PipeShares> busy;
  WaitShares waiting;

  std::vector<WaitCycles> waits;  ///< These three have the dearest first.
  std::vector<LineCycles> lines;
  std::vector<FunctionCycles> functions;
  std::vector<InstructionCycles> instructions;  ///< With `PressureDepth::instructions`.
};

/// The kernels with their cycles. CSV has a row for each source line.
void write_cycles(const Output& output, const Report& report);

}  // namespace gfxocc
