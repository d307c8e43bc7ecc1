// Phrases that several rules need.
#pragma once

#include <optional>
#include <string>

#include "advise/subject.hpp"
#include "model/words.hpp"

namespace gfxocc::advising {

/// "gemm.hip:47", or else "0x1a40".
std::string place_of(const Location& location, std::uint64_t address);

/// The same for an instruction, at the user's line where its own is in a system header.
std::string place_of(const Subject& s, const Location& location, std::uint64_t address);

/// A clause with a capital letter and a full stop.
std::string sentence(std::string clause);

/// " in a loop", " in a nest of 2 loops" or nothing.
std::string in_loops(int loop_depth);

/// "3 waves per SIMD instead of 4", "4 waves per SIMD as now".
std::string against_now(const Subject& s, std::optional<double> waves_per_simd);

/// A sentence, with a space before it, where the answer rests on a size that is not the launch's.
std::string unless_size_is_known(const Subject& s);

}  // namespace gfxocc::advising
