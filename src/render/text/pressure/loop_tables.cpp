#include "render/text/pressure/loop_tables.hpp"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <map>

#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_loops_in_terminal = 16;

using L = const LoopFacts&;
using Count = std::optional<std::int64_t>;

// clang-format off
constexpr auto figures = std::to_array<LoopFigure>({
    {"TRIPS",          "trips",                [](L l) -> Count { return l.trips; }},
    {"VGPRS",          "live VGPRs",           [](L l) -> Count { return l.peak.total_vgprs; }},
    {"SGPRS",          "live SGPRs",           [](L l) -> Count { return l.peak.sgprs; }},
    {"SCRATCH SPILLS", "scratch spills",       [](L l) -> Count { return l.most.spills.scratch; }},
    {"AGPR SPILLS",    "AGPR spills",          [](L l) -> Count { return l.most.spills.agpr; }},
    {"LANE SPILLS",    "lane spills",          [](L l) -> Count { return l.most.spills.lane; }},
    {"VALU",           "VALU",                 [](L l) -> Count { return l.most.mix.valu; }},
    {"MATRIX",         "matrix",               [](L l) -> Count { return l.most.mix.matrix; }},
    {"SALU",           "SALU",                 [](L l) -> Count { return l.most.mix.salu; }},
    {"SMEM",           "SMEM",                 [](L l) -> Count { return l.most.mix.smem; }},
    {"VMEM",           "VMEM",                 [](L l) -> Count { return l.most.mix.vmem; }},
    {"LDS",            "LDS",                  [](L l) -> Count { return l.most.mix.lds; }},
    {"BRANCH",         "branches",             [](L l) -> Count { return l.most.mix.branch; }},
    {"MATRIX CYCLES",  "matrix cycles",        [](L l) -> Count { return l.most.matrix_cycles; }},
    {"LDS CYCLES",     "LDS cycles",           [](L l) -> Count { return l.most.lds_cycles; }},
    {"",               "global bytes loaded",  [](L l) -> Count { return l.most.bytes.global_load; }},
    {"",               "global bytes stored",  [](L l) -> Count { return l.most.bytes.global_store; }},
    {"",               "LDS bytes loaded",     [](L l) -> Count { return l.most.bytes.lds_load; }},
    {"",               "LDS bytes stored",     [](L l) -> Count { return l.most.bytes.lds_store; }},
    {"",               "scratch bytes loaded", [](L l) -> Count { return l.most.bytes.scratch_load; }},
    {"",               "scratch bytes stored", [](L l) -> Count { return l.most.bytes.scratch_store; }},
    {"",               "VMEM loads in flight", [](L l) -> Count { return l.loads_in_flight.vmem; }},
    {"",               "LDS loads in flight",  [](L l) -> Count { return l.loads_in_flight.lds; }},
    {"",               "SMEM loads in flight", [](L l) -> Count { return l.loads_in_flight.smem; }},
    {"",               "full drains",          [](L l) -> Count { return l.most.full_drains; }},
});
// clang-format on

/// Each loop, and then those inside it.
std::vector<const LoopFacts*> in_tree_order(const std::vector<LoopFacts>& loops) {
  std::map<std::vector<int>, const LoopFacts*> by_path;
  for (int index = 0; index < std::ssize(loops); ++index) {
    std::vector<int> path;
    for (std::optional around = index; around; around = loops[*around].parent)
      path.insert(path.begin(), *around);
    by_path.emplace(std::move(path), &loops[index]);
  }
  const auto ordered = llvm::make_second_range(by_path);
  return {ordered.begin(), ordered.end()};
}

class LoopTable {
 public:
  LoopTable(const Page& page, std::span<const LoopFacts* const> loops, std::size_t most_columns)
      : loops_(loops) {
    table_.headings.reserve(most_columns + 1);
    table_.headings.push_back({"LOOP", Fit::name});
    for (const LoopFacts* loop : loops) {
      std::string name;
      for (int depth = 1; depth < loop->depth; ++depth) name += "· ";
      name += page.about(loop->address, describe(*loop)) + (loop->main ? " (main)" : "");
      table_.rows.emplace_back().reserve(most_columns + 1);
      table_.rows.back().emplace_back(std::move(name), loop->main ? Tone::strong : Tone::plain);
    }
  }

  /// Leaves out a column that has nothing to say of any loop.
  void add(std::string_view heading, const auto& has_any, const auto& show) {
    if (std::ranges::none_of(loops_, [&](const LoopFacts* loop) { return has_any(*loop); })) return;
    table_.headings.push_back({std::string(heading), Fit::right});
    for (std::size_t row = 0; row < loops_.size(); ++row)
      table_.rows[row].emplace_back(show(*loops_[row]));
  }

  void add_bytes(std::string_view heading, int BytesAsked::* loads, int BytesAsked::* stores) {
    add(
        heading, [&](L l) { return l.most.bytes.*loads != 0 || l.most.bytes.*stores != 0; },
        [&](L l) { return formatted("{} / {}", l.most.bytes.*loads, l.most.bytes.*stores); });
  }

  void write(Page& page, std::string_view title) && {
    if (table_.headings.size() == 1) return;
    page.section(title);
    page.table(table_);
  }

 private:
  std::span<const LoopFacts* const> loops_;
  Table table_;
};

void write_instructions(Page& page, std::span<const LoopFacts* const> loops) {
  LoopTable table(page, loops, figures.size());
  for (const LoopFigure& figure : figures)
    if (!figure.heading.empty())
      table.add(
          figure.heading, [&](L l) { return figure.of(l) != 0; },
          [&](L l) { return describe_figure(figure, l); });
  table.add(
      "IN ALL", [](L) { return true; },
      [](L l) {
        return l.least.instructions == l.most.instructions
                   ? std::to_string(l.most.instructions)
                   : formatted("{}-{}", l.least.instructions, l.most.instructions);
      });
  std::move(table).write(page, "Loops: the most in a trip of one wave, without inner loops");
}

void write_memory(Page& page, std::span<const LoopFacts* const> loops) {
  LoopTable table(page, loops, 5);
  table.add_bytes("GLOBAL", &BytesAsked::global_load, &BytesAsked::global_store);
  table.add_bytes("LDS", &BytesAsked::lds_load, &BytesAsked::lds_store);
  table.add_bytes("SCRATCH", &BytesAsked::scratch_load, &BytesAsked::scratch_store);
  table.add(
      "LOADS IN FLIGHT", [](L l) { return l.loads_in_flight != LoadsInFlight(); },
      [](L l) {
        std::string text;
        const auto [vmem, lds, smem] = l.loads_in_flight;
        for (const auto& [count, unit] : {std::pair(vmem, "VMEM"), {lds, "LDS"}, {smem, "SMEM"}})
          if (count > 0) text += formatted("{}{} {}", text.empty() ? "" : ", ", count, unit);
        return text.empty() ? "0" : text;
      });
  table.add(
      "FULL DRAINS", [](L l) { return l.most.full_drains > 0; },
      [](L l) {
        return l.most.forced_drains == 0
                   ? std::to_string(l.most.full_drains)
                   : formatted("{} ({} forced)", l.most.full_drains, l.most.forced_drains);
      });
  std::move(table).write(page, "Bytes that a trip asks to load / store, and its waits");
}

}  // namespace

std::span<const LoopFigure> loop_figures() { return figures; }

std::string describe_figure(const LoopFigure& figure, const LoopFacts& loop) {
  const Count count = figure.of(loop);
  return count ? std::to_string(*count) : "?";
}

void write_loops(Page& page, const std::vector<LoopFacts>& all) {
  if (all.empty()) return;
  std::vector<const LoopFacts*> loops = in_tree_order(all);
  if (page.output().abridge && loops.size() > most_loops_in_terminal)
    loops.erase(std::remove_if(loops.begin() + most_loops_in_terminal, loops.end(),
                               [](const LoopFacts* loop) { return !loop->main; }),
                loops.end());
  write_instructions(page, loops);
  write_memory(page, loops);
  if (loops.size() < all.size())
    page.paragraph(formatted("--all shows {} more.", all.size() - loops.size()), Tone::faint);
}

}  // namespace gfxocc
