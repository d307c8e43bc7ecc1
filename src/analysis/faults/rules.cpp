#include "analysis/faults/rules.hpp"

#include <llvm/ADT/STLExtras.h>

#include "advise/phrases.hpp"
#include "analysis/cycles/savings.hpp"
#include "analysis/memory/memory.hpp"
#include "analysis/users_line.hpp"
#include "gfxocc/assessment.hpp"

namespace gfxocc::machine {
namespace {

constexpr std::size_t most_other_lines = 4;

Location users_line_of(KernelCode& code, const Site& site) {
  const ProgramPoint& point = code.point_at(site.at, site.function);
  return users_line(code, code.context.files.location_of(point.position), point.address);
}

struct BusyLine {
  Site first;
  Location location;
  double runs = 0;
};

/// The busiest first. Without lines, all the sites that run equally often count as one.
std::vector<BusyLine> busy_lines(KernelCode& code, std::span<const Site> sites) {
  using Key = std::tuple<const SourceFile*, int, double>;
  std::map<Key, BusyLine> lines;
  for (const Site& site : sites) {
    const Location location = users_line_of(code, site);
    const Key key{location.file.get(), location.line, location.file ? 0 : site.runs};
    lines.insert({key, {site, location}}).first->second.runs += site.runs;
  }
  std::vector<BusyLine> all;
  llvm::append_range(all, llvm::make_second_range(lines));
  std::ranges::sort(all, {}, [](const BusyLine& each) {
    return std::tuple(-each.runs, each.first.function, each.first.at);
  });
  return all;
}

}  // namespace

void apply_code_rule(AdviceCode wanted, const Subject& s, KernelCode& code, Pieces& pieces) {
#define GFXOCC_ADVICE(kind, rule, summary)
#define GFXOCC_CODE_ADVICE(kind, rule, summary) \
  if (wanted == AdviceCode::kind) rule(s, code, pieces);
#include "gfxocc/advice_rules.def"
}

Advice advice_at(const Subject& s, KernelCode& code, AdviceCode kind, const Site& site) {
  Advice advice{.code = kind,
                .location = users_line_of(code, site),
                .address = code.point_at(site.at, site.function).address};
  s.weigh(advice, advising::Fault::access, site.runs, 1);
  return advice;
}

Site on_busiest_line(KernelCode& code, std::span<const Site> sites) {
  return busy_lines(code, sites).front().first;
}

void name_other_lines(KernelCode& code, std::span<const Site> sites, Advice& advice) {
  std::vector<std::string> places;
  for (const auto& [first, location, runs] : busy_lines(code, sites))
    if (location.file &&
        (location.file != advice.location.file || location.line != advice.location.line))
      places.push_back(advising::place_of(location, 0));
  if (places.empty()) return;
  const std::size_t left = places.size() - std::min(places.size(), most_other_lines);
  places.resize(places.size() - left);
  advice.evidence.push_back(
      concat("The same happens at ", joined(places, ", "),
             left > 0 ? concat(" and ", amount(static_cast<int>(left), "more line")) : "", "."));
}

const MemoryInstruction* addresses_of(KernelCode& code, const Site& site) {
  const std::uint64_t address = code.point_at(site.at, site.function).address;
  const auto find = [&](const auto& all) -> const MemoryInstruction* {
    const auto found = std::ranges::lower_bound(all, address, {}, &MemoryInstruction::address);
    return found != all.end() && found->address == address ? &*found : nullptr;
  };
  const Memory& memory = code.ask<describe_memory<MemoryDepth::accesses>>();
  return site.operation->unit() == ExecutionUnit::lds ? find(memory.lds) : find(memory.global);
}

void weigh_remedy(KernelCode& code, const Remedy& remedy, Advice& advice) {
  advising::set_share(advice, saving_of(code, remedy));
}

bool offer_flags(const Subject& s, Advice& advice, std::vector<std::string> flags) {
  if (!s.has_compiler() || s.kernel.language == Language::triton) return false;
  const SourceChange change{.flags = std::move(flags)};
  const auto trial = std::ranges::find(s.trials, change, &Trial::change);
  if (trial != s.trials.end()) {
    const Kernel& built = trial->built;
    const auto is_the_same = [&](const Advice& other) {
      return other.code == advice.code && other.change == change;
    };
    if (std::ranges::any_of(pieces_of(built, true), is_the_same)) {
      advice.evidence.push_back(
          concat("A build with ", joined(change.flags, " "), " still has this fault."));
      return false;
    }
    advice.basis = Basis::compiled;
    advice.gives = {.waves_per_simd = built.lacks_dynamic_lds()
                                          ? std::nullopt
                                          : std::optional(built.occupancy->waves_per_simd),
                    .total_vgprs = built.total_vgprs,
                    .vgpr_spills = built.vgpr_spills,
                    .sgpr_spills = built.sgpr_spills,
                    .scratch_bytes = built.scratch_bytes};
    advice.outcome =
        concat("code without this fault: built with ", joined(change.flags, " "),
               ", the kernel has ", amount(built.total_vgprs.value_or(0), "VGPR"), ", ",
               built.uses_scratch() ? concat(built.scratch_bytes.value_or(0), " bytes of") : "no",
               " scratch memory and ", advising::against_now(s, advice.gives.waves_per_simd));
  }
  advice.change = change;
  return true;
}

void give(const Subject& s, Pieces& pieces, Advice& advice, Remedies remedies) {
  advice.remedy = std::move(s.kernel.language == Language::triton ? remedies.triton
                            : s.has_compiler()                    ? remedies.source
                                                                  : remedies.assembly);
  if (!advice.remedy.empty()) pieces.push_back(std::move(advice));
}

}  // namespace gfxocc::machine
