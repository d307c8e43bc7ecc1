#include "render/text/cycles/words.hpp"

#include <cmath>

#include "support/format.hpp"

namespace gfxocc {

const PipeWords& busiest_pipe(const PipeShares& busy) {
  return *std::ranges::max_element(pipe_words, {},
                                   [&](const PipeWords& pipe) { return busy.*pipe.share; });
}

std::string_view label_of(WaitKind kind) {
  constexpr std::array<std::string_view, all_wait_kinds.size()> labels{
      "global memory", "LDS", "scalar loads", "barriers", "a full queue"};
  return labels.at(static_cast<std::size_t>(kind));
}

std::string share_text(double share) {
  return share > 0 && share < 0.005 ? "<1%" : formatted("{:.0f}%", 100 * share);
}

std::string cycles_text(std::optional<double> cycles) {
  return cycles ? grouped(std::llround(*cycles)) : "?";
}

std::string describe_busiest(const PipeShares& busy) {
  return formatted("{} {}", busiest_pipe(busy).label, share_text(busy.busiest()));
}

std::string describe_longest(const WaitShares& waiting) {
  const WaitKind kind =
      std::ranges::max(all_wait_kinds, {}, [&](WaitKind each) { return waiting[each]; });
  return waiting[kind] > 0 ? formatted("{} {}", label_of(kind), share_text(waiting[kind])) : "-";
}

}  // namespace gfxocc
