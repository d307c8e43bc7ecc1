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
  return concat("Let neighbouring lanes ", access.kind == Access::read ? "read" : "write",
                " neighbouring elements: swap the indices, keep each field in an array of its own, "
                "or transpose through ",
                dialect_of(s.kernel).lds, ".");
}

std::string finding_of(const GlobalAccess& access) {
  if (!access.stride_formula.empty())
    return concat("Neighbouring lanes ", access.kind == Access::read ? "read " : "write ",
                  access.stride_formula, " bytes apart in global memory");
  // Most neighbours are adjacent, so the fault lies between their runs.
  if (access.stride && std::abs(std::int64_t{*access.stride}) <= access.width)
    return concat("A global ", name_of(access.kind),
                  " takes short runs of bytes that lie far apart");
  return concat(
      "A global ", name_of(access.kind),
      access.stride ? concat(" has a stride of ", *access.stride, " bytes") : " is scattered");
}

/// What the finding takes for granted of the kernel's arguments, if anything.
std::optional<std::string> premise_of(const GlobalAccess& access) {
  if (access.stride_by) {
    const StrideBy& by = *access.stride_by;
    return concat("That is so unless the argument is small. Give its value with --arg ",
                  by.name.empty() ? std::to_string(by.argument) : by.name,
                  by.offset ? concat("+", *by.offset) : "", "=N.");
  }
  if (access.certainty == Certainty::sampled)
    return "That is in a made-up launch whose integer arguments are large. Give theirs with --arg.";
  if (access.reason == Uncertainty::runtime_stride)
    return "That is so unless the stride is small. Give the arguments that set it with --arg.";
  return std::nullopt;
}

/// The other side of a copy. It shows that swapping the indices would only move the fault.
const GlobalAccess* contiguous_counterpart(const Memory& memory, const GlobalAccess& strided) {
  const auto found = std::ranges::find_if(memory.global, [&](const GlobalAccess& each) {
    return each.kind != strided.kind && each.runs == strided.runs && each.stride &&
           each.stride == each.width;
  });
  return found != memory.global.end() ? &*found : nullptr;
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
    advice.finding = concat(finding_of(worst), in_loops(worst.loop_depth));
    advice.evidence = {concat(
        mnemonic_in(worst), " touches ", up_to(worst), *worst.segments, " segments of ",
        segment_bytes, " bytes where ", *worst.ideal_segments, " would hold its data",
        group.instructions > 1 ? concat(", the worst of ", group.instructions, " there.") : ".")};
    if (auto premise = premise_of(worst)) advice.evidence.push_back(std::move(*premise));
    if (const GlobalAccess* other = contiguous_counterpart(*memory, worst))
      advice.evidence.push_back(concat("The ", name_of(other->kind), " at ",
                                       place_of(other->location, other->address),
                                       " is contiguous."));
    advice.remedy = remedy_for_stride(s, worst);
    advice.gives.segments = group.ideal;
    advice.outcome =
        concat("at best ", group.ideal, " segments for a wave instead of ", group.cost);
  }
}

}  // namespace gfxocc::advising
