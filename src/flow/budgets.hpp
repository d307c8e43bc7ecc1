// Every bound on the work that the analyses spend on one kernel. Each keeps time and memory in step
// with the size of the code, and none depends on other kernels. docs/performance.md has the same
// list, and a test holds the two together.
#pragma once

#include <cstddef>
#include <cstdint>

namespace gfxocc::machine::budget {

// An analysis that reaches one of these leaves a note, which says what is missing.

/// Loops that are nested deeper are not listed, and count as running once.
inline constexpr int loop_depth = 32;
/// Steps back from the joins of if-else arms, for each block, to see what the first arm writes.
inline constexpr std::size_t else_arm_steps = 64;
/// Copies through which a value that is live at the peak is followed, back or on.
inline constexpr int copies = 16;
/// Spill slots times blocks, for which the demand keeps a bit each.
inline constexpr std::size_t slot_bits = 1'073'741'824;
/// Steps of one wave through its addresses: instructions, values of all lanes, and nodes of masks.
inline constexpr std::int64_t wave_steps = 500'000;
/// Executions of memory instructions that one wave may have costed.
inline constexpr int wave_accesses = 100'000;
/// Loops and calls, together, that a wave may be inside.
inline constexpr int wave_nesting = 48;
/// Unknown conditions that one mask of lanes may test in a row.
inline constexpr int mask_depth = 500;
/// Distinct sets of addresses, for each LDS access, on which a cure is tried.
inline constexpr std::size_t cure_samples = 32;
/// Sets of addresses that the trials of all cures may cost.
inline constexpr std::int64_t cure_trials = 100'000;
/// Instructions in the path of a trip, and in those of all the trips that a share is taken of.
inline constexpr std::size_t path_steps = 65'536;

// These change how the model of cycles goes about its work, and leave nothing out.

/// Instructions up to which a callee, or all the trips of a loop, are part of the trip around them.
inline constexpr int repeated_steps = 4096;
/// Instructions of all waves that one run measures, as far as 2 to 8 trips of each allow.
inline constexpr std::size_t simulated_steps = 16'384;

// Past these the addresses are still followed, but less closely. An access that suffers from it is
// `up_to` or `unknown`, and gives the reason.

/// Trips of a loop that are followed one by one, before the rest is summed up.
inline constexpr int single_trips = 64;
/// The steps of a wave after which every loop is summed up at once.
inline constexpr std::int64_t steps_for_trips = 50'000;
/// Paths through the conditions of a mask, beyond which only its sure and possible lanes are kept.
inline constexpr std::uint32_t mask_paths = 200;
/// Unknown bits of a uniform value that are tried case by case.
inline constexpr int case_bits = 6;
/// Products of a lane's number and a run-time value that one address may be a sum of.
inline constexpr std::size_t products = 4;
/// Arguments and products of arguments that a stride can be named by.
inline constexpr std::size_t named_factors = 512;
/// Words of scratch memory in which spilled addresses are followed.
inline constexpr int followed_slots = 64;

}  // namespace gfxocc::machine::budget
