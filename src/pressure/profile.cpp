#include "pressure/profile.hpp"

#include <algorithm>
#include <numeric>

namespace gfxocc::pressure {

void raise_to(Registers& most, const Registers& live) {
  for (const auto count : {&Registers::vgprs, &Registers::agprs, &Registers::avgprs,
                           &Registers::total_vgprs, &Registers::sgprs})
    most.*count = std::max(most.*count, live.*count);
}

Registers Profile::peak() const {
  Registers most;
  for (const Sample& sample : samples) raise_to(most, sample.live);
  return most;
}

std::size_t Profile::first_peak() const {
  const auto total = [](const Sample& sample) { return sample.live.total_vgprs; };
  return std::ranges::max_element(samples, {}, total) - samples.begin();
}

std::vector<std::size_t> Profile::lend_lines() {
  std::vector<std::size_t> lenders(samples.size());
  std::iota(lenders.begin(), lenders.end(), 0);
  const auto lend = [&](std::size_t from, std::size_t to, bool across_blocks) {
    if (samples[to].position || !samples[from].position) return;
    if (!across_blocks && samples[from].block != samples[to].block) return;
    samples[to].position = samples[from].position;
    lenders[to] = lenders[from];
  };
  for (const bool across_blocks : {false, true}) {
    for (std::size_t at = 1; at < samples.size(); ++at) lend(at - 1, at, across_blocks);
    for (std::size_t at = samples.size(); at > 1; --at) lend(at - 1, at - 2, across_blocks);
  }
  return lenders;
}

}  // namespace gfxocc::pressure
