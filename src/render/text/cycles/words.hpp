#pragma once

#include <string>

#include "gfxocc/cycles.hpp"

namespace gfxocc {

struct PipeWords {
  double PipeShares::* share;
  std::string_view label;
  std::string_view subject;
};

inline constexpr auto pipe_words = std::to_array<PipeWords>({
    {&PipeShares::matrix, "matrix", "The matrix pipe"},
    {&PipeShares::valu, "vector ALU", "The vector ALU"},
    {&PipeShares::salu, "scalar ALU", "The scalar ALU"},
    {&PipeShares::lds, "LDS", "LDS"},
    {&PipeShares::vmem, "vector memory", "The vector memory unit"},
});

const PipeWords& busiest_pipe(const PipeShares& busy);

/// What a wave waits for: "global memory".
std::string_view label_of(WaitKind kind);

/// "31%"; "<1%" for what would round to nothing.
std::string share_text(double share);
/// "3,460"; "?" if unknown.
std::string cycles_text(std::optional<double> cycles);

/// "matrix 56%"
std::string describe_busiest(const PipeShares& busy);
/// "global memory 31%", or "-".
std::string describe_longest(const WaitShares& waiting);

}  // namespace gfxocc
