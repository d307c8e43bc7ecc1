#include "render/text/code_changes.hpp"

#include <llvm/ADT/StringExtras.h>

#include "gfxocc/code_change.hpp"
#include "gfxocc/names.hpp"
#include "render/escape.hpp"
#include "render/text/column_table.hpp"
#include "render/text/hot_code.hpp"
#include "render/text/memory/words.hpp"
#include "render/text/pressure/loop_tables.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_kernels = 5;
constexpr std::size_t most_rows = 8;
constexpr std::size_t widest_title = 200;

std::string from_to(const std::string& before, const std::string& after) {
  return before == after ? after : formatted("{} → {}", before, after);
}

std::string from_to(int before, int after) {
  return from_to(std::to_string(before), std::to_string(after));
}

/// The new place, and the old one where the line has moved.
std::string place_of(const Location* before, const Location* after, std::string name) {
  if (before == nullptr) return name + " (new)";
  if (after == nullptr) return name + " (gone)";
  const bool has_moved = before->file && after->file && before->line != after->line;
  return has_moved ? formatted("{} (was {})", name, before->line) : name;
}

Table line_table(std::span<const LineChange> lines) {
  Table table;
  const auto add = [&](Heading heading, Presence presence, const auto& show) {
    add_column(table, std::move(heading), presence, cells_of(lines, show));
  };
  const auto add_count = [&](const char* heading, const auto& count) {
    add({heading, Fit::right}, Presence::if_any, [&](const LineChange& line) {
      return from_to(line.before ? count(*line.before) : 0, line.after ? count(*line.after) : 0);
    });
  };
  add({"LINE", Fit::name}, Presence::always, [](const LineChange& line) {
    return place_of(line.before ? &line.before->location : nullptr,
                    line.after ? &line.after->location : nullptr,
                    describe((line.after ? line.after : line.before)->location));
  });
  add_count("HOLDS AT THE PEAK", [](const LineFacts& line) { return line.registers; });
  add({"LIVE VGPRS", Fit::right}, Presence::if_known, [](const LineChange& line) {
    const auto before = line.before ? line.before->total_vgprs : std::nullopt;
    const auto after = line.after ? line.after->total_vgprs : std::nullopt;
    return before || after ? from_to(before ? *before : *after, after ? *after : *before) : "";
  });
  add_count("SCRATCH SPILLS", [](const LineFacts& line) { return line.spills.scratch; });
  add_count("AGPR SPILLS", [](const LineFacts& line) { return line.spills.agpr; });
  add_count("LANE SPILLS", [](const LineFacts& line) { return line.spills.lane; });
  return table;
}

Table conflict_table(const Page& page, std::span<const ConflictChange> conflicts) {
  const auto ways = [](const LdsAccess* access) -> std::string {
    if (access == nullptr) return "-";
    return access->cost ? ways_of(*access).text : formatted("? ({})", name_of(*access->reason));
  };
  const auto cycles = [](const LdsAccess* access) -> std::string {
    if (access == nullptr) return "-";
    return access->cost ? formatted("{}/{}", access->cost->cycles, access->cost->ideal_cycles)
                        : "?";
  };
  Table table{{{"LDS ACCESS", Fit::name},
               {"KIND"},
               {"LOOP", Fit::right},
               {"CONFLICT", Fit::right},
               {"CYCLES/IDEAL", Fit::right}}};
  for (const auto& [before, after] : conflicts) {
    const LdsAccess& access = after != nullptr ? *after : *before;
    const std::string place =
        place_of(before != nullptr ? &before->location : nullptr,
                 after != nullptr ? &after->location : nullptr, gfxocc::place_of(access));
    table.rows.push_back({after != nullptr ? page.about(after->address, place) : place,
                          std::string(name_of(access.kind)), std::to_string(access.loop_depth),
                          from_to(ways(before), ways(after)),
                          from_to(cycles(before), cycles(after))});
  }
  return table;
}

std::string loop_sentence(const LoopChange& change) {
  const LoopFacts& before = change.before != nullptr ? *change.before : *change.after;
  const LoopFacts& after = change.after != nullptr ? *change.after : *change.before;
  const bool is_alone = &before == &after;
  std::vector<std::string> terms;
  const auto add = [&](std::string_view words, const std::string& old_text,
                       const std::string& new_text) {
    if (is_alone ? new_text != "0" && new_text != "?" : old_text != new_text)
      terms.push_back(formatted("{} {}", words, from_to(old_text, new_text)));
  };
  if (!is_alone) add("depth", std::to_string(before.depth), std::to_string(after.depth));
  for (const LoopFigure& figure : loop_figures())
    add(figure.words, describe_figure(figure, before), describe_figure(figure, after));
  add("instructions", std::to_string(before.most.instructions),
      std::to_string(after.most.instructions));
  return formatted("{} at {}: {}", after.main ? "Main loop" : "Loop",
                   place_of(change.before != nullptr ? &before.location : nullptr,
                            change.after != nullptr ? &after.location : nullptr,
                            shortened(printable(describe(after)), widest_title)),
                   terms.empty() ? "other waits or padding" : llvm::join(terms, ", "));
}

void write_code_change(Page& page, const Change& change, std::size_t rows) {
  page.section(formatted("{} on {}",
                         shortened(printable(display_name(*change.after)), widest_title),
                         full_target(*change.after)));
  Facts facts = hot_code_facts(*change.before, *change.after);
  if (!change.code) return page.facts(facts);
  const CodeChange& code = *change.code;
  facts.emplace_back("Peak VGPRs", from_to(code.before.peak, code.after.peak));
  if (code.before.demand && code.after.demand && (code.before.spills || code.after.spills))
    facts.emplace_back("VGPRs needed", from_to(*code.before.demand, *code.after.demand));
  page.facts(facts);
  const std::size_t lines = std::min(code.lines.size(), rows);
  page.table(line_table(std::span(code.lines).first(lines)));
  const std::size_t conflicts = std::min(code.conflicts.size(), rows);
  if (conflicts > 0) page.table(conflict_table(page, std::span(code.conflicts).first(conflicts)));
  if (code.lacks_shape)
    page.paragraph("To compare its LDS conflicts, give the workgroup's shape, as in --wg 32x8.",
                   Tone::faint);

  std::vector<LoopChange> loops = code.loops;
  const auto main = std::ranges::find_if(
      loops, [](const LoopChange& loop) { return loop.after && loop.after->main; });
  if (main != loops.end()) std::rotate(loops.begin(), main, main + 1);
  loops.resize(std::min(loops.size(), rows));
  std::vector<std::string> sentences;
  std::ranges::transform(loops, std::back_inserter(sentences), loop_sentence);
  page.bullets(sentences);
  if (const std::size_t more = code.lines.size() - lines + code.loops.size() - loops.size() +
                               code.conflicts.size() - conflicts)
    page.paragraph(formatted("--all shows {} more of its lines and loops.", more), Tone::faint);
}

std::size_t bytes_of(const Change& change, Output output) {
  std::size_t bytes = 0;
  output.write = [&](std::string_view text) { bytes += text.size(); };
  Page page(output);
  write_code_change(page, change, most_rows);
  return bytes;
}

}  // namespace

void write_code_changes(Page& page, std::span<const Change> changes, std::size_t markdown_bytes) {
  const Output& output = page.output();
  std::size_t shown = 0;
  std::size_t hidden = 0;
  std::size_t bytes = 0;
  for (const Change& change : changes) {
    const CodeChange* code = change.code.get();
    const bool has_details =
        code != nullptr && !(code->lines.empty() && code->loops.empty() && code->conflicts.empty());
    if (!has_details && !change.has_hot_code()) continue;
    if (output.format == Format::markdown && !output.show_all) bytes += bytes_of(change, output);
    const bool fits = output.show_all || (shown < most_kernels && bytes <= markdown_bytes);
    ++(fits ? shown : hidden);
    if (fits) write_code_change(page, change, output.show_all ? SIZE_MAX : most_rows);
  }
  if (hidden > 0)
    page.paragraph(
        formatted("--all shows the lines and loops of {}.", counted(hidden, "more kernel")),
        Tone::faint);
}

}  // namespace gfxocc
