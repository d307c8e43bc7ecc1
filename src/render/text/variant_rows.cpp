#include "render/text/variant_rows.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>

#include <map>
#include <set>

#include "compare/digests.hpp"
#include "gfxocc/names.hpp"
#include "render/columns/kernel.hpp"
#include "render/text/column_table.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using Variants = std::vector<const Variant*>;

/// In the order in which the keys first come.
template <class Key, class Value>
using Ordered =
    llvm::MapVector<Key, Value, std::map<Key, unsigned>, std::vector<std::pair<Key, Value>>>;

std::string first_few(const std::vector<std::string>& items, const char* separator) {
  constexpr std::size_t most = 4;
  const std::string shown = llvm::join(llvm::ArrayRef(items).take_front(most), separator);
  return items.size() > most ? formatted("{} and {} more", shown, items.size() - most) : shown;
}

/// `TM=4 BK=8,16; TM=8 BK=8`
std::string folded_labels(Variants variants) {
  std::ranges::sort(variants, [](const Variant* one, const Variant* other) {
    return llvm::StringRef(one->label()).compare_numeric(other->label()) < 0;
  });
  variants.erase(std::ranges::unique(variants).begin(), variants.end());
  std::vector<std::string> labels;
  const Variant* last = nullptr;
  for (const Variant* variant : variants) {
    const auto others = [](const Variant* each) {
      return llvm::ArrayRef(each->settings).drop_back();
    };
    const bool can_fold = variant->kind == VariantKind::tried && !variant->settings.empty();
    if (can_fold && last != nullptr && others(last) == others(variant))
      labels.back() += ',' + variant->settings.back().second;
    else
      labels.push_back(variant->label());
    last = can_fold ? variant : nullptr;
  }
  return first_few(labels, "; ");
}

struct SweepRow {
  const Variant* variant;
  const Kernel* kernel;
  const Standing* standing;

  /// What the others are compared with comes first.
  [[nodiscard]] auto order() const {
    return std::tuple(standing->group, -static_cast<int>(variant->kind), standing->rank,
                      standing->same_as.has_value(), variant, kernel);
  }
};

std::vector<SweepRow> sweep_rows(std::span<const Variant> variants) {
  std::vector<SweepRow> rows;
  for (const Variant& variant : variants)
    for (const auto [kernel, standing] : llvm::zip(variant.kernels, variant.standings))
      rows.push_back({&variant, &kernel, &standing});
  std::ranges::sort(rows, {}, &SweepRow::order);
  return rows;
}

Table idle_table(const std::vector<SweepRow>& rows) {
  struct Finding {
    const Kernel* kernel = nullptr;
    Variants variants;
  };
  Ordered<std::tuple<std::size_t, std::string, std::string>, Finding> findings;
  bool has_several_targets = false;
  for (const SweepRow& row : rows) {
    has_several_targets |= full_target(*row.kernel) != full_target(*rows.front().kernel);
    for (const IdleSetting& idle : row.standing->no_effect) {
      Finding& finding = findings[{row.standing->group, idle.setting, idle.reason}];
      finding.kernel = row.kernel;
      if (!idle.at_any_value) finding.variants.push_back(row.variant);
    }
  }
  Ordered<std::pair<std::string, std::string>, std::vector<std::string>> kernels;
  for (const auto& [key, finding] : findings) {
    const auto& [group, setting, reason] = key;
    kernels[{finding.variants.empty() ? setting : folded_labels(finding.variants), reason}]
        .push_back(display_name(*finding.kernel) +
                   (has_several_targets ? " on " + full_target(*finding.kernel) : ""));
  }
  Table table{{{"NO EFFECT"}, {"KERNEL", Fit::name}, {"WHY"}}};
  for (const auto& [key, names] : kernels)
    table.rows.push_back({{key.first, Tone::warning}, first_few(names, ", "), key.second});
  return table;
}

Table failure_table(std::span<const Variant> variants, bool is_unfolded) {
  Ordered<std::pair<std::string, const Variant*>, Variants> by_error;
  for (const Variant& variant : variants)
    if (variant.error)
      by_error[{*variant.error, is_unfolded ? &variant : nullptr}].push_back(&variant);
  Table table{{{"FAILED"}, {"ERROR"}}};
  for (const auto& [error, failed] : by_error)
    table.rows.push_back({{folded_labels(failed), Tone::bad}, error.first});
  return table;
}

/// Beside heavy spills a fault can be minor. It is still named if it matters in another variant, or
/// the worst build would look the cleanest.
std::string describe_faults(const Kernel& kernel, const std::set<AdviceCode>& in_group) {
  std::vector<std::string> names;
  for (const AdviceCode code : in_group)
    if (const KnownFault* fault = kernel.digest ? kernel.digest->find(code) : nullptr)
      names.push_back(formatted("{}{}", name_of(code), fault->is_minor ? " (minor)" : ""));
  return llvm::join(names, ", ");
}

}  // namespace

VariantRows::VariantRows(std::span<const Variant> variants, bool is_unfolded)
    : failures(failure_table(variants, is_unfolded)) {
  const std::vector<SweepRow> rows = sweep_rows(variants);
  idle_settings = idle_table(rows);
  std::map<std::pair<std::size_t, int>, Variants> copies;
  for (const auto& [variant, kernel, standing] : rows)
    if (standing->same_as) copies[{standing->group, standing->rank}].push_back(variant);
  const bool has_estimates = std::ranges::any_of(variants, &Variant::is_estimate);

  std::map<std::size_t, std::set<AdviceCode>> faults_in_group;
  for (const auto& [variant, kernel, standing] : rows)
    for (const AdviceCode code : faults_of(*kernel)) faults_in_group[standing->group].insert(code);

  std::map<std::size_t, const Kernel*> firsts;
  bool has_tiles = false;
  for (const auto& [variant, kernel, standing] : rows) {
    if (standing->same_as && !is_unfolded) continue;
    kernels.push_back(*kernel);
    kernels.back().file = kernels.back().member = {};  // The settings say where it is from.
    groups.push_back(standing->group);
    labels.emplace_back(variant->label(), standing->best ? Tone::good : Tone::plain);
    faults.emplace_back(describe_faults(*kernel, faults_in_group[standing->group]), Tone::warning);
    const Kernel* first = firsts.try_emplace(standing->group, kernel).first->second;
    has_tiles |= first->digest && kernel->digest && !has_same_tile(*first, *kernel);
    const double work_per_byte = kernel->digest ? kernel->digest->hot.work_per_byte : 0;
    reuse.emplace_back(work_per_byte > 0 ? formatted("{:.3g}", work_per_byte) : "");
    reasons.emplace_back(standing->why_best.value_or(""));
    if (has_estimates)
      bases.push_back(variant->is_estimate ? Shown("estimated", Tone::warning) : Shown("compiled"));
    equals.emplace_back(is_unfolded ? standing->same_as.value_or("")
                                    : folded_labels(copies[{standing->group, standing->rank}]),
                        Tone::faint);
  }
  if (!has_tiles) reuse.clear();
}

void VariantRows::add_to(Table& table) const {
  add_column(table, {"VARIANT"}, Presence::always, labels);
  add_column(table, {"BASIS"}, Presence::always, bases);
  add_columns<Kernel>(table, kernel_columns(), kernels);
  add_column(table, {"WORK/BYTE", Fit::right}, Presence::if_known, reuse);
  add_column(table, {"FAULTS"}, Presence::if_known, faults);
  add_column(table, {"BEST FOR"}, Presence::if_known, reasons);
  add_column(table, {"SAME RESULT"}, Presence::if_known, equals);
}

void write_sweep_caveats(Page& page, std::span<const Variant> variants) {
  if (std::ranges::any_of(variants, &Variant::is_estimate)) {
    const bool has_real = variants.back().kind == VariantKind::real;
    page.paragraph(
        formatted("estimated: compiled by gfxocc's own LLVM {}, which may allocate and spill "
                  "differently from your compiler. {}",
                  LLVM_VERSION_MAJOR,
                  has_real ? "The first two rows show by how much. For Triton's own results, add "
                             "--triton PYTHON."
                           : "For its own results, give a command that compiles to machine code."),
        Tone::warning);
  }
  page.paragraph(
      "best: for this kernel and target, no other variant has fewer faults or, for the same work, "
      "fewer estimated cycles, more waves or lighter spills at no cost. None is best among "
      "variants that do different work for each byte loaded. Time them on a GPU.",
      Tone::faint);
  const auto has_bound = [](const Variant& variant) {
    return llvm::is_contained(llvm::make_first_range(variant.settings), "bound");
  };
  if (std::ranges::any_of(variants, has_bound))
    page.paragraph("A bound is right only if no launch is larger. --wg gives the real size.",
                   Tone::faint);
}

}  // namespace gfxocc
