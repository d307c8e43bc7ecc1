#include "advise/accesses.hpp"

namespace gfxocc::advising {
namespace {

/// In a sample launch all arguments are large, also a convolution's step. But such a step stretches
/// only reads. Threads that write far apart in a loop have a row each, and rows are long.
bool samples_are_trusted(const Subject& s, const Memory& memory) {
  return (s.kernel.arguments && !s.kernel.arguments->given.empty()) ||
         std::ranges::any_of(memory.global, [&](const GlobalAccess& each) {
           return each.certainty == Certainty::sampled && each.kind == Access::write &&
                  each.loop_depth > 0 && s.is_hot(each.runs) && each.segments >= s.unit.wave_size;
         });
}

}  // namespace

// A lane that reads `image[pixel * channels + 0]` to `+ 2`, and walks no row, takes the fields of a
// small record. The argument is then its size, and the lanes leave no gap.
GuessedStrides::GuessedStrides(const Subject& s, const Memory& memory)
    : trusts_samples_(samples_are_trusted(s, memory)) {
  std::set<std::tuple<int, Access, std::int64_t>> ends;
  const auto may_be_field = [](const GlobalAccess& each) {
    return each.stride_by && each.relative && each.width && each.stride_by->bytes <= each.width &&
           each.loop_depth == 0;
  };
  for (const GlobalAccess& each : memory.global)
    if (may_be_field(each))
      ends.emplace(each.relative->base, each.kind,
                   std::int64_t{each.relative->offset} + *each.width);
  // An argument that counts bytes is a row's pitch, and no sign that several fields were merged.
  const auto merges_fields = [](const GlobalAccess& each) {
    return each.stride_by->bytes > 1 && each.stride_by->bytes < each.width;
  };
  for (const GlobalAccess& each : memory.global)
    if (may_be_field(each) && (merges_fields(each) || ends.contains({each.relative->base, each.kind,
                                                                     each.relative->offset})))
      bases_of_records_.insert(each.relative->base);
}

bool GuessedStrides::has(const GlobalAccess& access) const {
  if (access.certainty == Certainty::sampled)
    return !trusts_samples_ && access.segments > access.ideal_segments.value_or(0) * 2;
  return access.relative && bases_of_records_.contains(access.relative->base);
}

}  // namespace gfxocc::advising
