// What a cure is worth: the one currency in which advice is ranked. A rule describes the code
// without the fault as a `Remedy`, and the model runs both.
//
//     saving_of(code, {.ideal = {read}})                         no bank conflict, or coalesced
//     saving_of(code, {.removed = spill_code(code)})             no spills
//     saving_of(code, {.removed = copies})                       no copies to and from AGPRs
//     saving_of(code, {.removed = casts, .simplified = fp64})    floats in place of doubles
//     saving_of(code, {.issued_together = {loads}})              no waits between these loads
//     saving_of(code, {.hidden = loads})                         prefetched
//     saving_of(code, {.merged = {four_bytes, four_more}})       vector accesses
//     saving_of(code, {.waves_per_simd = 4})                     more waves
//
// The share is of all the kernel's trips, each times its runs. So a fault in a second loop gets its
// part, and one before or after a hot loop gets little.
//
// With a profile, the share is of the time that was measured at those instructions and at the waits
// for them, unless the waves change.
//
// The model knows no contention between atomics, no cost of a fence, and none of a flat access
// beyond its waits. A cure of those has no share: give it `Saving{}`, which is never minor.
//
// One call runs the trips that the remedy touches, which takes about a millisecond for a loop of a
// thousand instructions, and up to four times as long to show that a cure is minor. So ask once for
// each piece of advice, with all its instructions, and only when the rule has found its signs.
#pragma once

#include "analysis/cycles/hot_code.hpp"
#include "analysis/cycles/remedy.hpp"
#include "gfxocc/saving.hpp"

namespace gfxocc::machine {

/// The share is absent on a target without rules, for a kernel that cannot launch, where the remedy
/// concerns an address or a cost that is unknown, and where its instructions may run but lie on no
/// trip's path.
Saving saving_of(KernelCode& code, const Remedy& remedy);

/// The stores and reloads of all spills, in the kernel and its callees.
Instructions spill_code(KernelCode& code);

/// How the first of `find_trips` runs as it is. Absent where a share would be
/// for the whole kernel. A rule reads here whether a loop keeps its pipes busy or only waits.
std::optional<TripLoad> load_of_main_trip(KernelCode& code);

}  // namespace gfxocc::machine
