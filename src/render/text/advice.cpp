#include "render/text/advice.hpp"

#include <llvm/ADT/STLExtras.h>

#include "advise/coverage.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/assessment.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/saving.hpp"
#include "model/words.hpp"
#include "render/columns/advice.hpp"
#include "render/text/column_table.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_kernels_in_full = 12;
constexpr std::size_t most_families = 30;

std::string heading_of(const Kernel& kernel) {
  std::string text = formatted("{} on {}", display_name(kernel), full_target(kernel));
  if (!kernel.occupancy || !kernel.occupancy->launchable()) return text;
  text += formatted(": {} per SIMD, {}", count_waves(kernel.occupancy->waves_per_simd),
                    counted(kernel.total_vgprs.value_or(0), "VGPR"));
  if (kernel.vgpr_spills > 0) text += formatted(", {} spilled", *kernel.vgpr_spills);
  if (kernel.launch && kernel.launch->time_share)
    text += formatted(", {:.1f}% of the time", 100 * *kernel.launch->time_share);
  return text;
}

void write_piece(Page& page, std::size_t number, const Advice& piece) {
  std::string place = describe(piece.location);
  if (place.empty() && piece.address) place = formatted("{:#x}", *piece.address);
  page.section(formatted("{}. {}{}{} [{}]{}", number, place, place.empty() ? "" : ": ",
                         piece.finding, name_of(piece.code), piece.is_minor ? " (minor)" : ""));
  Facts facts{{"   Change", piece.remedy}};
  if (!piece.edit.empty()) facts.emplace_back("   Write", Shown(piece.edit, Tone::good));
  if (!piece.outcome.empty())
    facts.emplace_back("   Gives", formatted("{} ({})", piece.outcome, name_of(piece.basis)));
  if (piece.share) facts.emplace_back("   Saves", describe_share(piece));
  if (!piece.evidence.empty()) facts.emplace_back("   Why", joined(piece.evidence, " "));
  if (page.output().format == Format::markdown)
    for (auto& [label, value] : facts) label = llvm::StringRef(label).ltrim().str();
  page.facts(facts);
}

/// What is left out of these kernels' advice, if anything is.
std::optional<std::string> what_is_hidden(const Page& page, llvm::ArrayRef<const Kernel*> kernels) {
  std::size_t minor = 0;
  std::size_t ignored = 0;
  for (const Kernel* kernel : kernels) {
    if (!page.output().show_all) minor += minor_advice_of(*kernel).size();
    if (kernel->assessment) ignored += kernel->assessment->ignored_pieces;
  }
  std::vector<std::string> sentences;
  if (minor > 0)
    sentences.push_back(
        formatted("{} of advice would save too little to be worth the edit; --all shows {}.",
                  counted(minor, "minor piece"), minor == 1 ? "it" : "them"));
  if (ignored > 0)
    sentences.push_back(formatted("{} of advice {} ignored, as you asked.",
                                  counted(ignored, "piece"), ignored == 1 ? "is" : "are"));
  return sentences.empty() ? std::nullopt : std::optional(joined(sentences, " "));
}

void write_kernel(Page& page, const Kernel& kernel) {
  page.title(heading_of(kernel));
  const std::vector<Advice> pieces = pieces_of(kernel, page.output().show_all);
  for (const auto& [index, piece] : llvm::enumerate(pieces)) write_piece(page, index + 1, piece);
  std::vector<std::string> remarks;
  if (!has_advice(kernel)) remarks.push_back(describe_silence(kernel));
  if (auto hidden = what_is_hidden(page, {&kernel})) remarks.push_back(std::move(*hidden));
  llvm::append_range(remarks, caveats_of(kernel));
  page.bullets(remarks);
}

/// Why the incomplete kernels are so. A kernel may have several reasons.
std::vector<std::string> reasons_for_gaps(std::span<const Kernel> kernels) {
  constexpr std::array<std::string_view, gap_names.size()> reasons{
      "the input does not tell how many waves fit (pass the code object, or give -t)",
      "there is no machine code to read (pass the code object)",
      "the launch size decides how many waves fit (give --wg)",
      "LDS of an unknown size is added at launch (give --dynamic-lds)",
      "addresses depend on the workgroup's shape (give it, as in --wg 32x8)",
      "addresses depend on values known only at run time (give arguments with --arg)",
      "addresses come from loaded data, or cannot be followed (`gfxocc memory` says why)",
      "some code cannot be followed, such as a call by pointer",
      "the code takes more work than gfxocc allows",
      "the target lacks a rule for some costs"};
  std::array<std::size_t, gap_names.size()> counts{};
  for (const Kernel& kernel : kernels)
    if (assessed_as(kernel) == AssessedAs::incomplete)
      for (const Gap& gap : gaps_of(kernel)) ++counts.at(static_cast<std::size_t>(gap.code));
  std::vector<std::string> lines;
  for (const auto& [reason, count] : llvm::zip(reasons, counts))
    if (count > 0) lines.push_back(formatted("In {}, {}.", count, reason));
  return lines;
}

/// Accounts for the kernels that have no advice.
void write_the_rest(Page& page, std::span<const Kernel> kernels) {
  const auto clear = std::ranges::count(kernels, AssessedAs::clear, assessed_as);
  const auto incomplete = std::ranges::count(kernels, AssessedAs::incomplete, assessed_as);
  if (clear > 0)
    page.paragraph(
        formatted("Clear: nothing found that is worth changing in {}.", counted(clear, "kernel")));
  if (incomplete > 0) {
    page.paragraph(formatted("Incomplete: {} got no advice, but could be judged only in part.",
                             counted(incomplete, "kernel")));
    page.bullets(reasons_for_gaps(kernels));
  }
}

void write_family_page(Page& page, std::span<const Kernel> kernels, std::size_t advised) {
  const std::vector<FamilyAdvice> families = advise_on_families(kernels);
  const auto shown = std::span(families).first(std::min(families.size(), most_families));
  page.title(formatted("{} of {} have advice, in {} {}", advised, counted(kernels.size(), "kernel"),
                       families.size(), families.size() == 1 ? "family" : "families"));
  page.table(table_of(family_advice_columns(), shown));
  std::size_t left_out = advised;
  for (const FamilyAdvice& each : shown) left_out -= count_advised(each.family);
  if (left_out > 0)
    page.paragraph(formatted("The remaining {} with advice {} in {} more.",
                             counted(left_out, "kernel"), left_out == 1 ? "is" : "are",
                             families.size() - shown.size()));
  page.section(formatted("The first: {}", heading_of(*shown.front().kernel)));
  write_piece(page, 1, *shown.front().advice);
  page.paragraph("-k REGEX picks a family, and --all shows every kernel's advice.", Tone::faint);
}

}  // namespace

std::string describe_share(const Advice& piece) {
  const double share = *piece.share;
  if (share < minor_share && !piece.is_minor)
    return formatted(
        "under {:.0f}% of the hot code's cycles, but more if memory is slower than assumed or the "
        "grid leaves wave slots empty (estimated)",
        100 * minor_share);
  const std::string_view basis = piece.share_is_measured ? "from your profile" : "estimated";
  if (share < 0.005) return formatted("next to none of the hot code's cycles ({})", basis);
  return formatted("up to about {:.0f}% of the hot code's cycles ({})", 100 * share, basis);
}

std::string describe_silence(const Kernel& kernel) {
  if (!kernel.advice) return "Incomplete: no advice can be given.";
  return assessed_as(kernel) == AssessedAs::clear
             ? "Nothing found that is worth changing."
             : "Incomplete: there is no advice, but the kernel could be judged only in part.";
}

void write_advice_page(Page& page, std::span<const Kernel> kernels) {
  const auto advised = static_cast<std::size_t>(std::ranges::count_if(kernels, has_advice));
  const std::vector<const Kernel*> ordered = advised_first(kernels);
  llvm::ArrayRef<const Kernel*> unwritten = ordered;
  const bool writes_all = kernels.size() <= most_kernels_in_full || page.output().show_all;
  if (writes_all || advised <= most_kernels_in_full) {
    for (const Kernel* kernel : unwritten.take_front(writes_all ? kernels.size() : advised))
      write_kernel(page, *kernel);
    if (writes_all) return;
    unwritten = unwritten.drop_front(advised);
  } else {
    write_family_page(page, kernels, advised);
  }
  write_the_rest(page, kernels);
  if (const auto hidden = what_is_hidden(page, unwritten)) page.paragraph(*hidden, Tone::faint);
}

}  // namespace gfxocc
