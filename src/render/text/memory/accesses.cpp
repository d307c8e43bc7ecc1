#include "render/text/memory/accesses.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

#include "gfxocc/names.hpp"
#include "render/text/column_table.hpp"
#include "render/text/explain.hpp"
#include "render/text/memory/bank_picture.hpp"
#include "render/text/memory/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_sentences = 5;
constexpr std::size_t most_rows_in_terminal = 20;

/// The instructions of one line that are alike in all that a row shows.
template <class Instruction>
struct Row {
  const Instruction* first;
  int count = 1;
};

std::string_view mnemonic_of(const MemoryInstruction& access) {
  return std::string_view(access.text).substr(0, access.text.find(' '));
}

std::pair<int, int> cost_and_ideal(const LdsAccess& access) {
  return access.cost ? std::pair(access.cost->cycles, access.cost->ideal_cycles) : std::pair(0, 0);
}

std::pair<int, int> cost_and_ideal(const GlobalAccess& access) {
  return {access.segments.value_or(0), access.ideal_segments.value_or(0)};
}

/// Deepest loop first, and then those furthest from the ideal.
template <class Instruction>
std::vector<Row<Instruction>> rows_of(const std::vector<Instruction>& accesses) {
  const auto key = [](const Instruction& each) {
    return std::tuple(each.location.file.get(), each.location.line, each.loop_depth,
                      mnemonic_of(each), each.reason, each.stride,
                      std::string_view(each.stride_formula), cost_and_ideal(each));
  };
  std::map<decltype(key(accesses[0])), std::size_t> places;
  std::vector<Row<Instruction>> rows;
  for (const Instruction& each : accesses) {
    const auto [place, is_new] = places.try_emplace(key(each), rows.size());
    if (is_new) rows.push_back({&each, 0});
    ++rows[place->second].count;
  }
  std::ranges::sort(rows, std::greater(), [](const Row<Instruction>& row) {
    const auto [cost, ideal] = cost_and_ideal(*row.first);
    return std::tuple(row.first->loop_depth, cost - ideal, ~row.first->address);
  });
  return rows;
}

std::string stride_cell(const MemoryInstruction& access) {
  if (access.stride) return std::to_string(*access.stride);
  if (!access.stride_formula.empty()) return access.stride_formula;
  return access.certainty >= Certainty::sampled ? "?" : "-";
}

Shown against_ideal(const MemoryInstruction& access, std::pair<int, int> figures) {
  return {formatted("{}{}/{}", mark_of(access), figures.first, figures.second),
          figures.first > figures.second ? Tone::warning : Tone::plain};
}

std::vector<Shown> costs_of(const LdsAccess& access) {
  if (!access.cost) return {"?", "?"};
  return {ways_of(access), against_ideal(access, cost_and_ideal(access))};
}

std::vector<Shown> costs_of(const GlobalAccess& access) {
  return {access.segments ? against_ideal(access, cost_and_ideal(access)) : "?"};
}

template <class Instruction>
void write_table(Page& page, std::string_view title, std::span<const Row<Instruction>> all,
                 std::initializer_list<Heading> cost_headings) {
  if (all.empty()) return;
  Table table{{{"AT", Fit::name},
               {"LOOP", Fit::right},
               {"INSTRUCTION"},
               {"COUNT", Fit::right},
               {"STRIDE", Fit::right}}};
  llvm::append_range(table.headings, cost_headings);
  const auto shown =
      page.output().abridge ? all.first(std::min(all.size(), most_rows_in_terminal)) : all;
  std::vector<Shown> reasons;
  for (const auto& [access, count] : shown) {
    table.rows.push_back({page.about(access->address, place_of(*access)),
                          std::to_string(access->loop_depth), std::string(mnemonic_of(*access)),
                          std::to_string(count), stride_cell(*access)});
    llvm::append_range(table.rows.back(), costs_of(*access));
    reasons.emplace_back(access->reason ? std::string(name_of(*access->reason)) : "", Tone::faint);
  }
  if (llvm::any_of(shown, [](const auto& row) { return row.first->reason.has_value(); }))
    add_column(table, {"REASON"}, Presence::always, std::move(reasons));
  page.section(title);
  page.table(table);
  if (shown.size() < all.size())
    page.paragraph(formatted("--all shows {} more.", all.size() - shown.size()), Tone::faint);
}

std::string shape_sentence(const Kernel& kernel) {
  const Memory& memory = *kernel.memory;
  if (!memory.shape) return "its shape is not known; give it as in --wg 32x8";
  if (memory.shape_is_inferred) return text_of(*memory.shape) + ", inferred from the code";
  constexpr std::array sources{"from --wg", "from gfxocc.toml", "from the profile",
                               "as the kernel requires"};
  if (memory.shape_from < SizeSource::bound)
    return formatted("{}, {}", text_of(*memory.shape),
                     sources.at(static_cast<std::size_t>(memory.shape_from)));
  return formatted("{}{}, assumed to lie in one dimension", memory.shape->x,
                   kernel.workgroup_size_from == SizeSource::bound ? " (the bound)" : "");
}

void write_conflicts(Page& page, const Kernel& kernel, std::span<const Row<LdsAccess>> rows) {
  std::vector<std::string> sentences;
  const LdsAccess* drawn = nullptr;
  for (const auto& [access, count] : rows) {
    if (!access->cost || access->cost->cycles == access->cost->ideal_cycles) continue;
    if (sentences.size() < most_sentences)
      sentences.push_back(page.about(access->address, describe_conflict(*access)));
    if (drawn == nullptr && access->worst) drawn = access;
  }
  if (sentences.empty()) return;
  page.section("Conflicts");
  page.bullets(sentences);
  if (drawn != nullptr) {
    page.section(formatted("Lanes against banks at {}", place_of(*drawn)));
    page.picture(bank_picture(*drawn));
  }

  std::vector<std::string> cures;
  for (const Cure& cure : kernel.memory->cures)
    cures.push_back(page.about(cure.address, describe(cure, kernel)));
  if (cures.empty()) return;
  page.section("Cures, tried on these addresses");
  page.bullets(cures);
  page.paragraph(
      "Arrays and their rows are inferred, unless the build has -g. A new layout can change the "
      "instructions, so rebuild and compare with `gfxocc diff`.",
      Tone::faint);
}

std::vector<std::string> remarks_on(const Page& page, const Kernel& kernel) {
  const Memory& memory = *kernel.memory;
  std::set<Uncertainty> uncertainties;
  for (const LdsAccess& each : memory.lds)
    if (each.reason) uncertainties.insert(*each.reason);
  for (const GlobalAccess& each : memory.global)
    if (each.reason) uncertainties.insert(*each.reason);
  std::vector<std::string> remarks;
  remarks.reserve(uncertainties.size());
  for (const Uncertainty uncertainty : uncertainties)
    remarks.push_back(formatted("{}: {}.", name_of(uncertainty), describe(uncertainty)));

  if (llvm::is_contained(llvm::map_range(memory.global, std::mem_fn(&GlobalAccess::certainty)),
                         Certainty::sampled))
    remarks.emplace_back("~ marks the segments of one wave in a made-up launch.");
  if (llvm::any_of(memory.global, [](auto& each) {
        return each.reason == Uncertainty::runtime_stride && each.segments;
      }))
    remarks.emplace_back(
        "Lanes that are a run-time stride apart are taken to share no segment, and the stride to "
        "keep them aligned.");
  if (const auto each =
          llvm::find_if(memory.lds, [](auto& access) { return access.private_bytes.has_value(); });
      each != memory.lds.end())
    remarks.push_back(formatted(
        "{} accesses a private array of {}, which the compiler has moved to LDS.",
        page.about(each->address, place_of(*each)), counted(*each->private_bytes, "byte")));

  const auto lacks_rule = [](const LdsAccess& each) {
    return each.certainty != Certainty::unknown && !each.cost;
  };
  if (llvm::any_of(memory.lds, lacks_rule))
    remarks.push_back(formatted("No bank rules are published for {}, so there are no cycles.",
                                kernel.target.view()));
  if (const auto each = llvm::find_if(memory.lds, std::mem_fn(&LdsAccess::is_disputed));
      each != memory.lds.end())
    remarks.push_back(formatted(
        "The rule for small reads is disputed here: {} is {}-way on 32 banks, as shown, "
        "and {}-way on 64.",
        page.about(each->address, place_of(*each)), each->cost->ways, *each->disputed_ways));
  if (llvm::any_of(memory.lds, std::mem_fn(&LdsAccess::assumes_alignment)))
    remarks.emplace_back(
        "An offset that is known only at run time is assumed to keep accesses aligned.");
  if (memory.unknown_calls > 0)
    remarks.push_back(formatted("Accesses are missing behind {} that cannot be followed.",
                                counted(memory.unknown_calls, "call")));
  const auto lacks_lines = [](const auto& list) {
    return !list.empty() && !list.front().location.file;
  };
  if (lacks_lines(memory.lds) || (memory.lds.empty() && lacks_lines(memory.global)))
    remarks.emplace_back("For source lines instead of addresses, build with -gline-tables-only.");
  return remarks;
}

}  // namespace

void write_accesses(Page& page, const Kernel& kernel) {
  page.title(formatted("{} on {}", display_name(kernel), full_target(kernel)));
  if (!kernel.memory) return write_notes(page, kernel);
  const Memory& memory = *kernel.memory;
  Facts facts{
      {"Workgroup", Shown(shape_sentence(kernel), memory.shape ? Tone::plain : Tone::warning)},
      {"LDS accesses", describe(memory.coverage)}};
  if (memory.lds_extent)
    facts.emplace_back("LDS touched",
                       formatted("at least {}", counted(*memory.lds_extent, "byte")));
  page.facts(facts);
  const std::vector<Row<LdsAccess>> lds = rows_of(memory.lds);
  write_table<LdsAccess>(page, "LDS", lds,
                         {{"CONFLICT", Fit::right}, {"CYCLES/IDEAL", Fit::right}});
  write_conflicts(page, kernel, lds);
  write_table<GlobalAccess>(page, "Global memory, in 64-byte segments", rows_of(memory.global),
                            {{"SEGMENTS/IDEAL", Fit::right}});
  page.bullets(remarks_on(page, kernel));
  write_notes(page, kernel);
}

}  // namespace gfxocc
