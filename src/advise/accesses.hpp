// The memory instructions of a source line count as one access.
#pragma once

#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "advise/phrases.hpp"

namespace gfxocc::advising {

/// A kernel's further faults of one kind are left to `gfxocc memory`.
inline constexpr std::size_t most_pieces_of_a_kind = 3;

using PlaceKey = std::tuple<const SourceFile*, int, int, Access>;

inline PlaceKey place_key(const MemoryInstruction& access) {
  return {access.location.file.get(), access.location.line, access.loop_depth, access.kind};
}

template <class Instruction>
struct AccessGroup {
  const Instruction* worst = nullptr;
  int cost = 0;  ///< Cycles or segments, of each instruction once.
  int ideal = 0;
  std::vector<std::uint64_t> addresses;
};

/// The instructions that pass `is_faulty`, by line and loop depth, with those first that waste most
/// over all their runs. `costs` gives an instruction's cost and its ideal.
template <class Instruction, class Test, class Costs>
std::vector<AccessGroup<Instruction>> faulty_groups(const std::vector<Instruction>& all,
                                                    const Test& is_faulty, const Costs& costs) {
  const auto excess = [&](const Instruction& each) {
    return costs(each).first - costs(each).second;
  };
  std::map<PlaceKey, AccessGroup<Instruction>> by_place;
  for (const Instruction& each : all) {
    if (each.runs == 0 || !is_faulty(each)) continue;
    auto& group = by_place[place_key(each)];
    if (group.worst == nullptr || excess(each) > excess(*group.worst)) group.worst = &each;
    group.addresses.push_back(each.address);
    group.cost += costs(each).first;
    group.ideal += costs(each).second;
  }
  std::vector<AccessGroup<Instruction>> groups;
  groups.reserve(by_place.size());
  for (auto& [place, group] : by_place) groups.push_back(std::move(group));
  std::ranges::sort(groups, {}, [](const auto& group) {
    return std::tuple(group.worst->runs <= 1, group.worst->runs * (group.ideal - group.cost),
                      group.worst->address);
  });
  return groups;
}

/// Placed and weighed. What is only bounded is an estimate.
template <class Instruction>
Advice about_access(const Subject& s, AdviceCode code, const AccessGroup<Instruction>& group) {
  const Instruction& worst = *group.worst;
  Advice advice{.code = code,
                .basis = worst.certainty == Certainty::exact ? Basis::computed : Basis::estimated,
                .location = worst.location,
                .address = worst.address};
  s.weigh(advice, Fault::access, worst.runs, group.cost - group.ideal);
  return advice;
}

/// A sentence, with a space before it, where the worst access stands for several.
template <class Instruction>
std::string among_its_like(const AccessGroup<Instruction>& group) {
  if (group.addresses.size() == 1) return "";
  return concat(" It is the ", group.addresses.size() == 2 ? "worse" : "worst", " of ",
                group.addresses.size(), " such instructions",
                group.worst->location.file ? " on this line." : ".");
}

/// Tells the global accesses whose lanes lie far apart only if some arguments are large, where real
/// ones are often small.
class GuessedStrides {
 public:
  GuessedStrides(const Subject& s, const Memory& memory);
  [[nodiscard]] bool has(const GlobalAccess& access) const;

 private:
  bool trusts_samples_;
  std::set<int> bases_of_records_;
};

inline std::string_view up_to(const MemoryInstruction& access) {
  return access.certainty == Certainty::up_to ? "up to " : "";
}

inline std::string_view mnemonic_in(const MemoryInstruction& access) {
  return std::string_view(access.text).substr(0, access.text.find(' '));
}

}  // namespace gfxocc::advising
