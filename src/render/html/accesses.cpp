#include "render/html/accesses.hpp"

#include "analysis/cross_reference/bank_maps.hpp"
#include "render/text/memory/words.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc::html {
namespace {

/// Of one kernel; the worst is always among them.
constexpr int most_with_banks = 200;

struct AccessCost {
  int taken = 0;
  int ideal = 0;
  std::string mark;  ///< For the margin, if it takes more than the ideal.
  std::string text;
};

AccessCost unknown_cost(const MemoryInstruction& access) {
  return {.text = formatted("Its cost is unknown: {}.",
                            access.certainty == Certainty::unknown && access.reason
                                ? describe(*access.reason)
                                : "no bank rules are published for this target")};
}

AccessCost cost_of(const LdsAccess& access) {
  if (!access.cost) return unknown_cost(access);
  const BankCost& cost = *access.cost;
  const std::string_view dispute = access.is_disputed() ? " Sources disagree on this rule." : "";
  if (cost.cycles <= cost.ideal_cycles)
    return {.text = formatted("No bank conflict: {}.{}", counted(cost.cycles, "cycle"), dispute)};
  return {cost.cycles, cost.ideal_cycles,
          cost.ways > 1 ? formatted("{}{}-way", mark_of(access), cost.ways) : "misaligned",
          formatted("{}{}", describe_conflict(access), dispute)};
}

AccessCost cost_of(const GlobalAccess& access) {
  if (!access.segments) return unknown_cost(access);
  const int ideal = access.ideal_segments.value_or(0);
  return {*access.segments, ideal, formatted("{}{}/{}", mark_of(access), *access.segments, ideal),
          formatted("A wave touches {}{} of {} bytes, where {} would hold its data.",
                    mark_of(access), counted(*access.segments, "segment"), segment_bytes, ideal)};
}

void write_access(Json& json, const MemoryInstruction& access, const AccessCost& cost) {
  const bool is_costly = cost.taken > cost.ideal;
  json.attribute("address", access.address);
  json.attribute("at", json_text(describe(access.location)));
  json.attribute("mnemonic", access.text.substr(0, access.text.find(' ')));
  json.attribute("text", json_text(cost.text));
  json.attribute("mark", is_costly ? cost.mark : "");
  json.attribute("excess", is_costly ? cost.taken / static_cast<double>(cost.ideal) : 1);
}

std::string title_of(const Cure* cure) {
  if (cure == nullptr) return "Today";
  if (cure->kind == Cure::Kind::padding)
    return formatted("With rows of {} bytes padded by {}", cure->row_bytes, cure->pad_bytes);
  return formatted("With column ^ (row % {})", cure->swizzle_rows);
}

void write_map(Json& json, const BankMap& map) {
  json.attribute("title", title_of(map.cure));
  json.attribute("banks", map.banks);
  json.attribute("banks_per_lane", map.banks_per_lane);
  json.attribute("ways", map.cost.ways);
  json.attribute("cycles", map.cost.cycles);
  json.attribute("ideal_cycles", map.cost.ideal_cycles);
  json.attribute("is_misaligned", map.cost.misaligned);
  write_objects(json, "lanes", map.lanes, [&](const LaneOnBank& each) {
    json.attribute("lane", each.lane);
    json.attribute("group", each.group);
    json.attribute("address", static_cast<std::int32_t>(each.address));
    json.attribute("bank", each.bank);
    json.attribute("turns", each.turns);
  });
}

}  // namespace

void write_access_list(Json& json, const Memory& memory) {
  const LdsAccess* worst = memory.worst_lds();
  int with_banks = 0;
  for (const LdsAccess& access : memory.lds)
    json.object([&] {
      write_access(json, access, cost_of(access));
      if (!access.worst || (++with_banks >= most_with_banks && &access != worst)) return;
      json.attribute("is_worst", &access == worst);
      write_objects(json, "banks", bank_maps(memory, access),
                    [&](const BankMap& map) { write_map(json, map); });
    });
  for (const GlobalAccess& access : memory.global)
    json.object([&] { write_access(json, access, cost_of(access)); });
}

}  // namespace gfxocc::html
