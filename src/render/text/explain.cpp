// A kernel in full: both answers, each limit, the slots, and what to change.
#include "render/text/explain.hpp"

#include <llvm/ADT/StringExtras.h>

#include "advise/rules.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/output.hpp"
#include "model/alternatives.hpp"
#include "model/words.hpp"
#include "render/columns/kernel.hpp"
#include "render/html/pages.hpp"
#include "render/text/budgets.hpp"
#include "render/text/call_tree.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

std::string title_of(const Kernel& kernel) {
  std::string target = full_target(kernel);
  if (kernel.product != nullptr) target += formatted(" ({})", kernel.product->name);
  return kernel.name ? formatted("{} on {}", display_name(kernel), target) : target;
}

std::string launch_of(const Kernel& kernel, const Unit& unit) {
  constexpr std::array<std::string_view, size_source_names.size()> sources{
      "from --wg",          "from the configuration",
      "as launched",        "required by the kernel",
      "the declared bound", "assumed"};
  std::string text =
      formatted("{} work-items ({}) in {} of {}", kernel.workgroup_size,
                sources.at(static_cast<std::size_t>(kernel.workgroup_size_from)),
                counted(unit.waves_in(kernel.workgroup_size), "wave"), unit.wave_size);
  if (unit.target->architecture->modes == Modes::cu_or_wgp)
    text += formatted(", {} mode", name_of(unit));
  if (kernel.dynamic_lds_bytes)
    text += formatted(", with {} bytes of dynamic LDS", *kernel.dynamic_lds_bytes);
  return text;
}

Shown hardware_answer(const Occupancy& occupancy, const Unit& unit) {
  if (!occupancy.launchable())
    return {"cannot launch, because of " + describe(occupancy.limited_by), Tone::bad};
  return {formatted("{} of {} waves per SIMD ({:.0f}%), {} per {}, limited by {}",
                    describe_waves(occupancy.waves_per_simd), unit.wave_slots,
                    100 * occupancy.waves_per_simd / unit.wave_slots,
                    counted(occupancy.workgroups, "workgroup"), name_of(unit),
                    describe(occupancy.limited_by)),
          Tone::strong};
}

std::string compiler_answer(const CompilerAnswer& answer) {
  std::string text = formatted("{} per SIMD (LLVM {})", counted(*answer.waves, "wave"),
                               static_cast<int>(answer.llvm));
  if (answer.vgpr_blocks) text += formatted("; VGPRBlocks {}", *answer.vgpr_blocks);
  if (answer.sgpr_blocks) text += formatted(", SGPRBlocks {}", *answer.sgpr_blocks);
  if (answer.accum_offset) text += formatted(", AccumOffset {}", *answer.accum_offset);
  return text;
}

void add_levels(const Kernel& kernel, Facts& facts) {
  const auto add = [&](std::string label, double waves, int workgroups, const Needs& most) {
    facts.emplace_back(std::move(label),
                       formatted("{} per SIMD ({}) with {}", count_waves(waves),
                                 counted(workgroups, "workgroup"), describe(most, kernel)));
  };
  const Occupancy& now = *kernel.occupancy;
  if (now.next) add("Next level", now.next->waves_per_simd, now.next->workgroups, now.next->needs);
  if (const auto& keeps = now.keeps)
    add("This level", now.waves_per_simd, now.workgroups,
        {.total_vgprs = keeps->total_vgprs, .sgprs = keeps->sgprs, .lds_bytes = keeps->lds_bytes});
  if (const auto grid = largest_cooperative_grid(kernel))
    facts.emplace_back(
        "Whole GPU",
        formatted("a cooperative grid has at most {} on the {} CUs of {}{}",
                  counted(*grid, "workgroup"), kernel.product->compute_units,
                  kernel.product->devices > 1 ? "each die of " : "", kernel.product->name));
}

Facts facts_of(const Kernel& kernel) {
  Facts facts;
  if (kernel.file) facts.emplace_back("File", full_path(kernel.file, kernel.member));
  if (kernel.occupancy) {
    const Unit unit = unit_of(kernel);
    facts.emplace_back("Workgroup", launch_of(kernel, unit));
    facts.emplace_back("Hardware", hardware_answer(*kernel.occupancy, unit));
  } else {
    facts.emplace_back("Counts",
                       formatted("{} VGPRs, {} AGPRs, {} SGPRs, {} bytes of LDS",
                                 Cell(kernel.vgprs).text(), Cell(kernel.agprs).text(),
                                 Cell(kernel.sgprs).text(), Cell(kernel.lds_bytes).text()));
  }
  if (kernel.compiler.waves) facts.emplace_back("Compiler", compiler_answer(kernel.compiler));
  if (kernel.occupancy) add_levels(kernel, facts);
  if (!kernel.is_calculation)
    facts.emplace_back(
        "Spills", Shown(formatted("{} VGPRs and {} SGPRs; {}{} bytes of scratch per lane",
                                  Cell(kernel.vgpr_spills).text(), Cell(kernel.sgpr_spills).text(),
                                  kernel.dynamic_stack == true ? "a dynamic stack and " : "",
                                  Cell(kernel.scratch_bytes).text()),
                        kernel.spills() > 0 ? Tone::warning : Tone::plain));
  return facts;
}

Table limit_table(const Kernel& kernel) {
  Table table{{{"LIMIT"},
               {"USED", Fit::right},
               {"ALLOCATED", Fit::right},
               {"AVAILABLE"},
               {"WORKGROUPS", Fit::right},
               {""}}};
  for (const LimitRow& row : limit_rows(kernel))
    table.rows.push_back({std::string(label_of(row.limiter)),
                          row.used,
                          row.allocated,
                          row.available,
                          row.workgroups ? formatted("{}", *row.workgroups) : "any",
                          {row.binds ? "← limit" : "", Tone::strong}});
  return table;
}

/// The waves of each workgroup under its number, dealt out over the SIMDs.
std::vector<Shown> slot_picture(const Kernel& kernel, const Unit& unit) {
  std::vector<Shown> lines;
  for (int simd = 0; simd < unit.simds; ++simd) {
    std::string line = formatted("SIMD {} ", simd);
    for (int slot = 0; slot < unit.wave_slots; ++slot) {
      const std::optional<int> workgroup = workgroup_in_slot(kernel, simd, slot);
      line += workgroup ? formatted("{:3}", *workgroup + 1) : "  ·";
    }
    lines.emplace_back(line);
  }
  return lines;
}

Table size_table(const Kernel& kernel, const Unit& unit) {
  Table table{{{"SIZE", Fit::right}, {"WORKGROUPS", Fit::right}, {"WAVES/SIMD"}, {"LIMIT"}, {""}}};
  for (const auto& [size, at_size, is_above_bound] : size_alternatives(kernel)) {
    Shown remark;
    if (is_above_bound) remark = {"above the bound", Tone::faint};
    if (size == kernel.workgroup_size) remark = {"← now", Tone::strong};
    table.rows.push_back({formatted("{}", size), formatted("{}", at_size.workgroups),
                          waves_bar(at_size.waves_per_simd, unit.wave_slots),
                          describe(at_size.limited_by), remark});
  }
  return table;
}

void write_working(Page& page, const Kernel& kernel) {
  const Unit unit = unit_of(kernel);
  page.table(limit_table(kernel));
  page.section(formatted("Wave slots of one {} ({} per SIMD), by workgroup", name_of(unit),
                         unit.wave_slots));
  page.picture(slot_picture(kernel, unit));
  const std::vector<std::string> changes =
      kernel.advice ? advising::paragraphs_of(kernel, *kernel.advice) : advice(kernel);
  if (!changes.empty()) {
    page.section("What to change");
    page.bullets(changes);
  }
  page.section("By workgroup size, with the same registers and LDS");
  page.table(size_table(kernel, unit));
  if (kernel.workgroup_size > max_workgroup_size) return;
  page.section(formatted("Budget of each level, for workgroups of {}", kernel.workgroup_size));
  page.table(budget_table(unit, kernel.workgroup_size, kernel.occupancy->workgroups));
}

}  // namespace

void write_notes(Page& page, const Kernel& kernel) {
  if (page.output().format == Format::html) return;  // It shows them from the kernel's data.
  std::vector<std::string> texts;
  for (Note& note : notes(kernel)) texts.push_back(std::move(note.text));
  if (texts.empty()) return;
  page.section("Notes");
  page.bullets(texts);
}

void write_explanation(Page& page, const Kernel& kernel) {
  page.title(title_of(kernel));
  page.facts(facts_of(kernel));
  if (kernel.occupancy) write_working(page, kernel);
  write_call_tree(page, kernel);
  write_notes(page, kernel);
}

void write_explanations(const Output& output, const Report& report) {
  if (output.format == Format::html) return html::write_report(output, {"explain"}, report);
  if (!is_for_people(output.format)) return write_report(output, report);
  Page page(output);
  const std::span<const Kernel> all = report.kernels;
  const std::size_t shown =
      output.abridge ? std::min(all.size(), most_explained_in_terminal) : all.size();
  for (const Kernel& kernel : all.first(shown)) write_explanation(page, kernel);
  if (shown < all.size())
    page.paragraph(formatted("These are the first {} of {}. Pick some with -k REGEX and -t TARGET, "
                             "or see them all with --all.",
                             shown, counted(all.size(), "kernel")),
                   Tone::faint);
}

}  // namespace gfxocc
