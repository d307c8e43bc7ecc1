#include "render/text/cycles/trip.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <cmath>

#include "gfxocc/names.hpp"
#include "render/text/cycles/words.hpp"
#include "render/text/explain.hpp"
#include "render/text/pressure/line_table.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

/// Smaller rows are only in the JSON and the CSV, unless all are asked for.
constexpr double least_shown_share = 0.005;

/// Without its folder: a profile's paths are absolute, and a sentence may name several.
std::string line_text(const Location& location) {
  return formatted("{}:{}", llvm::sys::path::filename(location.file->name).str(), location.line);
}

std::string place_text(const auto& row) {
  return row.location.file ? line_text(row.location) : formatted("{:#x}", row.address);
}

std::string linked_place(const Page& page, const auto& row) {
  return page.about(row.address, place_text(row));
}

/// "4 loads at gemm.hip:40, gemm.hip:41": those of the counter that the wait is for.
std::string awaited_text(const Page& page, const WaitCycles& wait) {
  constexpr std::size_t most_places = 3;
  for (const auto& [list, noun] : {std::pair(&wait.loads, "load"), {&wait.stores, "store"}}) {
    llvm::StringSet<> seen;
    std::vector<std::string> places;
    std::size_t count = 0;
    for (const AwaitedAccess& access : *list) {
      if (access.counter != wait.counter) continue;
      ++count;
      if (seen.insert(place_text(access)).second) places.push_back(linked_place(page, access));
    }
    if (count == 0) continue;
    const bool has_more = places.size() > most_places;
    places.resize(std::min(places.size(), most_places));
    return formatted("{} at {}{}", counted(count, noun), llvm::join(places, ", "),
                     has_more ? " and elsewhere" : "");
  }
  return "";
}

std::string distance_text(const WaitCycles& wait) {
  const AwaitedAccess* nearest = nullptr;
  for (const AwaitedAccess& load : wait.loads)
    if (load.counter == wait.counter &&
        (nearest == nullptr || load.instructions_between < nearest->instructions_between))
      nearest = &load;
  return nearest != nullptr ? counted(nearest->instructions_between, "instruction") : "";
}

std::string headline(const Page& page, const Cycles& cycles) {
  std::vector<std::string> sentences;
  if (cycles.busy)
    sentences.push_back(formatted("{} works for {} of a trip.", busiest_pipe(*cycles.busy).subject,
                                  share_text(cycles.busy->busiest())));
  const WaitShares& waiting = cycles.waiting;
  const double at_wait = cycles.waits.empty() ? 0 : cycles.waits.front().share;
  if (at_wait >= minor_share) {
    const WaitCycles& wait = cycles.waits.front();
    const std::string awaited = awaited_text(page, wait);
    sentences.push_back(formatted("A wave spends {} of its trip at the wait at {}, for {}.",
                                  share_text(wait.share), linked_place(page, wait),
                                  awaited.empty() ? label_of(wait.counter) : awaited));
  }
  if (waiting.barrier >= std::max(at_wait, minor_share))
    sentences.push_back(formatted("A wave spends {} at barriers.", share_text(waiting.barrier)));
  if (waiting.issue >= std::max(at_wait, minor_share))
    sentences.push_back(formatted("A wave spends {} at memory instructions whose queue is full.",
                                  share_text(waiting.issue)));
  if (cycles.busy && cycles.busy->busiest() > 0.9 && sentences.size() > 1)
    sentences.emplace_back(
        "The busiest pipe sets the pace, so only less work for it would shorten the trip.");
  return llvm::join(sentences, " ");
}

Facts trip_facts(const Page& page, const Cycles& cycles) {
  Facts facts;
  if (!cycles.profile)
    facts.emplace_back("Basis", "estimated from the code; the notes say what is assumed");
  else if (cycles.profile == ProfileKind::thread_trace)
    facts.emplace_back("Basis", "measured by a thread trace");
  else
    facts.emplace_back("Basis", "measured by PC samples, which give shares but no cycles");
  facts.emplace_back(
      "Hot code",
      formatted("the {} at {}{}", cycles.is_loop ? "loop" : "whole body of the function",
                linked_place(page, cycles),
                cycles.kernel_share ? formatted(", with {} of the kernel's profile",
                                                share_text(*cycles.kernel_share))
                                    : ""));
  if (!cycles.per_trip) return facts;
  const double waves = std::ceil(cycles.waves_per_simd.value_or(0));
  std::string who = "a wave makes one trip";
  if (waves == 1) who = "a SIMD's only wave makes one trip";
  if (waves > 1) who = formatted("each of a SIMD's {} waves makes one trip", waves);
  facts.emplace_back("Trip",
                     formatted("{} cycles, in which {}", cycles_text(cycles.per_trip), who));
  return facts;
}

Bar share_bar(std::string_view label, double share) {
  return {std::string(label), share, share_text(share)};
}

void write_bars(Page& page, const Cycles& cycles) {
  std::vector<Bar> bars;
  for (const PipeWords& pipe : pipe_words)
    if (cycles.busy && *cycles.busy.*pipe.share > 0)
      bars.push_back(share_bar(pipe.label, *cycles.busy.*pipe.share));
  if (!bars.empty()) {
    page.section("The share of a trip in which each pipe works");
    page.bars(std::exchange(bars, {}));
  }
  for (const WaitKind kind : all_wait_kinds)
    if (cycles.waiting[kind] >= least_shown_share)
      bars.push_back(share_bar(label_of(kind), cycles.waiting[kind]));
  if (bars.empty()) return;
  page.section("The share of its trip in which a wave waits for");
  page.bars(bars);
}

bool is_worth_a_row(const Page& page, double share) {
  return share >= least_shown_share || (page.output().show_all && share > 0);
}

std::string cycles_cell(std::optional<double> cycles) { return cycles ? cycles_text(cycles) : ""; }

void write_wait_table(Page& page, const Kernel& kernel) {
  LineTable table(kernel, {{"AT", Fit::name},
                           {"SHARE", Fit::right},
                           {"CYCLES", Fit::right},
                           {"ESTIMATE", Fit::right},
                           {"COUNTER"},
                           {"WAITS FOR", Fit::name},
                           {"AFTER", Fit::right}});
  for (const WaitCycles& wait : kernel.cycles->waits)
    if (is_worth_a_row(page, wait.share))
      table.add({linked_place(page, wait), share_text(wait.share), cycles_cell(wait.cycles),
                 wait.estimated_share ? share_text(*wait.estimated_share) : "",
                 std::string(name_of(wait.counter)), awaited_text(page, wait),
                 distance_text(wait)});
  std::move(table).write(page, "The dearest waits");
}

void write_line_table(Page& page, const Kernel& kernel) {
  LineTable table(kernel,
                  {{"AT", Fit::name}, {"SHARE", Fit::right}, {"CYCLES", Fit::right}, {"OF WHICH"}});
  for (const LineCycles& line : kernel.cycles->lines) {
    if (!line.location.file || !is_worth_a_row(page, line.share)) continue;
    const std::string waiting = line.waits_for && line.waiting >= least_shown_share
                                    ? formatted("{} waiting, mainly for {}",
                                                share_text(line.waiting), label_of(*line.waits_for))
                                    : "";
    table.add({line_text(line.location), share_text(line.share), cycles_cell(line.cycles), waiting},
              line.location);
  }
  std::move(table).write(page, "By line, where a wait counts for the lines of its loads");
}

void write_function_table(Page& page, const Kernel& kernel) {
  if (kernel.cycles->functions.size() < 2) return;
  LineTable table(kernel,
                  {{"FUNCTION", Fit::name}, {"SHARE", Fit::right}, {"OWN CODE", Fit::right}});
  for (const FunctionCycles& each : kernel.cycles->functions)
    if (is_worth_a_row(page, each.share))
      table.add({each.function, share_text(each.share), share_text(each.own_share)});
  std::move(table).write(page, "By function, with all that is inlined into it");
}

std::vector<Shown> cycles_listing(const Kernel& kernel) {
  std::vector<Shown> lines{
      {formatted("{:>9} {:>7} {:>6}", "ADDRESS", "CYCLES", "SHARE"), Tone::faint}};
  std::string last_line;
  for (const InstructionCycles& each : kernel.cycles->instructions) {
    if (std::string line = each.location.file ? line_text(each.location) : ""; line != last_line) {
      last_line = line;
      const SourceText* source = kernel.quoted ? kernel.quoted->find(each.location) : nullptr;
      if (source != nullptr && !source->text.empty()) line += formatted("  {}", source->text);
      lines.emplace_back("; " + line, Tone::faint);
    }
    const bool stalls = each.waiting >= 2 * least_shown_share;
    lines.emplace_back(
        formatted("{:>#9x} {:>7} {:>5.1f}%  {}{}", each.address, cycles_text(each.cycles),
                  100 * each.share, each.text, stalls ? "  ← stalls" : ""),
        stalls ? Tone::warning : Tone::plain);
  }
  return lines;
}

}  // namespace

void write_trip(Page& page, const Kernel& kernel) {
  page.title(formatted("{} on {}", display_name(kernel), full_target(kernel)));
  if (!kernel.cycles) return write_notes(page, kernel);
  const Cycles& cycles = *kernel.cycles;
  page.facts(trip_facts(page, cycles));
  if (const std::string text = headline(page, cycles); !text.empty())
    page.paragraph(text, Tone::strong);
  write_bars(page, cycles);
  write_wait_table(page, kernel);
  write_line_table(page, kernel);
  write_function_table(page, kernel);
  if (!cycles.instructions.empty()) {
    page.section("Instructions");
    page.picture(cycles_listing(kernel));
  }
  if (llvm::none_of(cycles.lines, [](const LineCycles& line) { return line.location.file; }))
    page.paragraph("For source lines instead of addresses, build with -gline-tables-only.",
                   Tone::faint);
  write_notes(page, kernel);
}

}  // namespace gfxocc
