#include "render/html/listing.hpp"

#include "analysis/cross_reference/cross_reference.hpp"
#include "render/columns/cell.hpp"
#include "render/html/accesses.hpp"
#include "render/html/blocks.hpp"
#include "render/html/cycles.hpp"
#include "render/html/frame.hpp"
#include "render/text/pressure/loop_tables.hpp"
#include "render/text/pressure/words.hpp"

namespace gfxocc::html {
namespace {

std::ptrdiff_t row_at(const Pressure& pressure, std::uint64_t address) {
  const auto& all = pressure.instructions;
  return std::ranges::lower_bound(all, address, {}, &InstructionPressure::address) - all.begin();
}

void write_instructions(Json& json, const Pressure& pressure,
                        std::span<const InstructionLinks> links) {
  using I = const InstructionPressure&;
  using L = const InstructionLinks&;
  const InstructionLinks unlinked;
  const auto links_of = [&](std::size_t row) -> L { return links.empty() ? unlinked : links[row]; };
  const auto own = [&](const char* key, Cell (*get)(I)) {
    return field_of(key, pressure.instructions, get);
  };
  const auto link = [&](const char* key, Cell (*get)(L)) -> Field {
    return {key, [&, get](std::size_t row, Buffer& out) { get(links_of(row)).append_json(out); }};
  };
  const auto append_successors = [&](std::size_t row, Buffer& out) {
    const auto& successors = links_of(row).successors;
    if (!successors) return Cell().append_json(out);
    append_json_array(*successors, out, [&](std::size_t next) { Cell(next).append_json(out); });
  };
  // clang-format off
  const std::vector<Field> fields{
      own("address",          [](I i) -> Cell { return i.address; }),
      own("text",             [](I i) -> Cell { return std::string_view(i.text); }),
      own("at",               [](I i) -> Cell { return describe(i.location); }),
      own("total_vgprs",      [](I i) -> Cell { return i.live.total_vgprs; }),
      own("vgprs",            [](I i) -> Cell { return i.live.vgprs; }),
      own("agprs",            [](I i) -> Cell { return i.live.agprs; }),
      own("sgprs",            [](I i) -> Cell { return i.live.sgprs; }),
      own("loop_depth",       [](I i) -> Cell { return i.loop_depth; }),
      own("spill",            [](I i) { return Cell::named(i.spill); }),
      link("call",            [](L l) -> Cell { return l.call; }),
      link("loop",            [](L l) -> Cell { return l.loop; }),
      link("reads",           [](L l) -> Cell { return std::string_view(l.reads); }),
      link("writes",          [](L l) -> Cell { return std::string_view(l.writes); }),
      link("keeps_old_value", [](L l) -> Cell { return l.keeps_old_value; }),
      link("live_changes",    [](L l) -> Cell { return std::string_view(l.live_changes); }),
      link("target",          [](L l) { return l.target ? Cell(*l.target) : Cell(); }),
      {"successors", append_successors},
  };
  // clang-format on
  write_frame(json, "instructions", fields, pressure.instructions.size(), 1);
}

void write_loop(Json& json, const Pressure& pressure, const LoopFacts& loop) {
  json.attribute("parent", loop.parent);
  json.attribute("depth", loop.depth);
  json.attribute("main", loop.main);
  json.attribute("at", json_text(describe(loop)));
  json.attribute("row", row_at(pressure, loop.address));
  json.attributeArray("figures", [&] {
    for (const LoopFigure& figure : loop_figures())
      if (figure.of(loop) != 0)
        json.value(llvm::json::Array{json_text(figure.words), describe_figure(figure, loop)});
    json.value(llvm::json::Array{"instructions", std::to_string(loop.most.instructions)});
  });
}

void write_callee(Json& json, const CalledFunction& callee) {
  json.attribute("name", json_text(callee.name));
  json.attribute("first", callee.addresses.first);
  json.attribute("last", callee.addresses.last);
  json.attribute("rows", llvm::json::Array(callee.called_from));
  json.attributeObject("spills", [&] {
    for (const SpillKind kind : {SpillKind::scratch, SpillKind::agpr, SpillKind::lane})
      if (const int count = callee.spills.*count_of(kind)) json.attribute(name_of(kind), count);
  });
}

}  // namespace

std::optional<int> budget_of(const Pressure& pressure) {
  return pressure.goal ? pressure.goal->next.needs.total_vgprs : std::nullopt;
}

void write_listing(Json& json, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  json.attribute("length", pressure.instructions.size());
  json.attribute("is_mir", pressure.before_allocation.has_value());
  json.attribute("budget", budget_of(pressure));
  json.attributeObject("peak", [&] {
    json.attribute("row", row_at(pressure, pressure.at->address));
    json.attribute("total_vgprs", pressure.peak.total_vgprs);
  });
  write_instructions(json, pressure, kernel.cross_reference->links);
  write_objects(json, "loops", kernel.loops ? kernel.loops->own() : std::span<const LoopFacts>(),
                [&](const LoopFacts& loop) { write_loop(json, pressure, loop); });
  write_objects(json, "calls", kernel.cross_reference->calls, [&](const InlinedCall& call) {
    json.attribute("parent", call.parent);
    json.attribute("function", json_text(call.function));
    json.attribute("at", json_text(describe(call.location)));
  });
  write_objects(json, "callees", kernel.cross_reference->callees,
                [&](const CalledFunction& callee) { write_callee(json, callee); });
  if (kernel.cycles)
    json.attributeObject("trip", [&] { write_trip_margins(json, *kernel.cycles); });
  json.attributeArray("accesses", [&] {
    if (kernel.memory) write_access_list(json, *kernel.memory);
  });
}

void write_source(Json& json, const CrossReference* code) {
  const CrossReference none;
  const CrossReference& quoted = code != nullptr ? *code : none;
  json.attribute("is_source_left_out", code == nullptr);
  write_objects(json, "source", quoted.source, [&](const SourceExcerpt& each) {
    json.attribute("file", json_text(each.first.file->name));
    json.attribute("first", each.first.line);
    json.attribute("lines", texts_of(each.lines));
  });
  json.attributeArray("changed_files", [&] {
    for (const std::string& name : quoted.changed_files) json.value(json_text(name));
  });
}

void write_old_side(Json& json, const Pressure& old, const CodeChange* change) {
  json.attributeArray("old_total_vgprs", [&] {
    for (const InstructionPressure& each : old.instructions) json.value(each.live.total_vgprs);
  });
  if (change == nullptr) return;
  json.attributeArray("changed_lines", [&] {
    for (const LineChange& line : change->lines)
      if (line.after) json.value(json_text(describe(line.after->location)));
  });
}

}  // namespace gfxocc::html
