#include "render/text/hot_code.hpp"

#include <llvm/ADT/StringExtras.h>

#include "compare/digests.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using Figure = std::pair<std::string_view, std::string (*)(const HotCode&)>;

std::string with_width(double count, double bytes) {
  return count == 0 ? "0" : formatted("{} of {:.3g} bytes", count, bytes / count);
}

std::string as_percent(std::optional<double> share) {
  return share ? formatted("{:.0f}%", *share * 100) : "?";
}

using H = const HotCode&;
// clang-format off
constexpr auto trip_figures = std::to_array<Figure>({
    {"instructions", [](H h) { return formatted("{}", h.instructions); }},
    {"global loads", [](H h) { return with_width(h.global_loads, h.global_load_bytes); }},
    {"LDS accesses", [](H h) { return with_width(h.lds_accesses, h.lds_bytes); }},
    {"waits",        [](H h) { return formatted("{}", h.waits); }},
    {"AGPR copies",  [](H h) { return formatted("{}", h.agpr_copies); }},
});
constexpr auto pipe_figures = std::to_array<Figure>({
    {"matrix",        [](H h) { return as_percent(h.busy_matrix); }},
    {"VALU",          [](H h) { return as_percent(h.busy_valu); }},
    {"LDS",           [](H h) { return as_percent(h.busy_lds); }},
    {"vector memory", [](H h) { return as_percent(h.busy_vmem); }},
});
// clang-format on

/// Leaves out what neither build has.
std::string changes_in(std::span<const Figure> figures, H before, H after) {
  std::vector<std::string> terms;
  for (const auto& [words, show] : figures) {
    const std::string old_text = show(before);
    const std::string new_text = show(after);
    if (old_text != new_text)
      terms.push_back(formatted("{} {} → {}", words, old_text, new_text));
    else if (new_text != "0" && new_text != "0%")
      terms.push_back(formatted("{} {}", words, new_text));
  }
  return llvm::join(terms, ", ");
}

std::string cycles_sentence(const CyclesOrder& order) {
  if (!order.why_not.empty()) return formatted("not compared, since {}", order.why_not);
  if (order.sign == 0) return "about as many estimated cycles for the same work";
  return formatted("{} estimated cycles for the same work", order.sign < 0 ? "fewer" : "more");
}

void add_faults(const char* label, const Kernel& one, const Kernel& other, Facts& facts) {
  for (const AdviceCode code : faults_beyond(one, other)) {
    const KnownFault& fault = *one.digest->find(code);
    const std::string place = fault.location.file ? describe(fault.location) + ": " : "";
    const std::string_view summary = advice_kinds.at(static_cast<std::size_t>(code)).summary;
    facts.emplace_back(
        label, formatted("{}{} [{}]", place, fault.finding.empty() ? summary : fault.finding,
                         name_of(code)));
  }
}

}  // namespace

Facts hot_code_facts(const Kernel& before, const Kernel& after) {
  if (!before.digest || !after.digest) return {};
  const HotCode& old_code = before.digest->hot;
  const HotCode& new_code = after.digest->hot;
  Facts facts;
  add_faults("New fault", after, before, facts);
  add_faults("Cured", before, after, facts);
  facts.emplace_back(old_code.is_loop && new_code.is_loop ? "Hot loop" : "Hot code",
                     changes_in(trip_figures, old_code, new_code));
  if (old_code.busy_valu && new_code.busy_valu)
    facts.emplace_back("Busy pipes", changes_in(pipe_figures, old_code, new_code) + " (estimated)");
  facts.emplace_back("Cycles", cycles_sentence(compare_cycles(before, after)));
  return facts;
}

}  // namespace gfxocc
