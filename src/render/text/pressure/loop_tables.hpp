#pragma once

#include <span>

#include "gfxocc/loops.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// One number of a loop, as people see it.
struct LoopFigure {
  std::string_view heading;
  std::string_view words;
  std::optional<std::int64_t> (*of)(const LoopFacts&);
};

/// All that the tables can show.
std::span<const LoopFigure> loop_figures();

/// `?` if it is not known.
std::string describe_figure(const LoopFigure& figure, const LoopFacts& loop);

/// The tree of a kernel's loops, with what a trip of each does.
void write_loops(Page& page, const std::vector<LoopFacts>& all);

}  // namespace gfxocc
