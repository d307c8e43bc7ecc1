// Global accesses that touch many more segments than their bytes need. This is arithmetic on
// addresses: what the caches make of it is not known.
#include "advise/accesses.hpp"
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {
namespace {

/// Times the ideal. A pair of wide loads for each lane makes two, and is no fault.
constexpr int grave_factor = 4;
constexpr int grave_factor_outside_loops = 8;

/// A few lanes that each write a result are scattered, and cheap.
constexpr int least_segments = 8;

std::string remedy_for_stride(const Subject& s, const GlobalAccess& access) {
  if (s.kernel.language == Language::triton)
    return "Make the block's last axis the one that is contiguous in memory.";
  return concat("Let neighbouring lanes ", access.kind == Access::read ? "read" : "write",
                " neighbouring elements: swap the indices, keep each field in an array of its own, "
                "or transpose through ",
                dialect_of(s.kernel).lds, ".");
}

}  // namespace

void advise_on_global_access(const Subject& s, Pieces& pieces) {
  const Memory* memory = s.code.memory();
  if (memory == nullptr) return;
  const auto is_strided = [&](const GlobalAccess& each) {
    if (each.segments < least_segments) return false;
    const int factor = s.is_hot(each.runs) ? grave_factor : grave_factor_outside_loops;
    return each.segments >= factor * *each.ideal_segments;
  };
  const auto groups = faulty_groups(memory->global, is_strided, [](const GlobalAccess& each) {
    return std::pair(*each.segments, *each.ideal_segments);
  });
  for (const auto& group :
       std::span(groups).first(std::min(groups.size(), most_pieces_of_a_kind))) {
    const GlobalAccess& worst = *group.worst;
    Advice& advice = pieces.emplace_back(about_access(s, AdviceCode::strided_global, group));
    advice.finding = concat(
        "A global ", name_of(worst.kind),
        worst.stride ? concat(" has a stride of ", *worst.stride, " bytes") : " is scattered",
        in_loops(worst.loop_depth));
    advice.evidence = {concat(
        mnemonic_in(worst), " touches ", up_to(worst), *worst.segments, " segments of ",
        segment_bytes, " bytes where ", *worst.ideal_segments, " would hold its data",
        group.instructions > 1 ? concat(", the worst of ", group.instructions, " there.") : ".")};
    advice.remedy = remedy_for_stride(s, worst);
    advice.gives.segments = group.ideal;
    advice.outcome =
        concat("at best ", group.ideal, " segments for a wave instead of ", group.cost);
  }
}

}  // namespace gfxocc::advising
