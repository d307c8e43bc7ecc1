// A kernel's pressure for people: the peak and what to aim for, then the lines to edit.
#include "render/text/pressure/findings.hpp"

#include "gfxocc/names.hpp"
#include "render/text/explain.hpp"
#include "render/text/pressure/line_table.hpp"
#include "render/text/pressure/loop_tables.hpp"
#include "render/text/pressure/pictures.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

/// The line of some instructions, or else their addresses. It leads to the first of them.
std::string linked_place(const Page& page, const Pressure& pressure, const Location& location,
                         AddressRange addresses) {
  return page.about(addresses.first, describe(pressure, location, addresses));
}

void write_chain(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  LineTable table(kernel, {{""}, {"FUNCTION", Fit::name}, {"LINE", Fit::name}});
  const char* relation = "in";
  for (const auto* frames : {&pressure.at->callee_frames, &pressure.at->frames}) {
    for (const Frame& frame : *frames) {
      if (!frame.location.file) continue;
      table.add({std::exchange(relation, "from"), frame.function,
                 page.about(pressure.at->address, describe(frame.location))},
                frame.location);
    }
  }
  std::move(table).write(page, "The peak");
}

void write_live_groups(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  LineTable table(
      kernel,
      {{"REGISTERS", Fit::right}, {"WRITTEN AT", Fit::name}, {"ROLE"}, {"LAST USE", Fit::name}});
  for (const LiveGroup& group : pressure.live_from) {
    const std::optional<Site>& use = group.last_use;
    table.add(
        {number(group.registers),
         group.written ? linked_place(page, pressure, group.location, *group.written) : "launch",
         group.role ? std::string(role_words(*group.role).one) : "",
         use ? linked_place(page, pressure, use->location, {use->address, use->address}) : ""},
        group.location);
  }
  std::move(table).write(page, "Live at the peak");
}

void write_lines_over_budget(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  if (!pressure.goal) return;
  LineTable table(kernel, {{"VGPRS", Fit::right}, {"SGPRS", Fit::right}, {"AT", Fit::name}});
  for (const LinePressure& line : pressure.lines)
    if (line.over_budget)
      table.add({number(line.total_vgprs), number(line.sgprs), describe(line.location)},
                line.location);
  for (const RangePressure& range : pressure.ranges_over_budget)
    table.add(
        {number(range.total_vgprs), number(range.sgprs), describe(pressure, range.addresses)});
  std::move(table).write(page, "Above the next level's budget");
  if (!pressure.goal->peak_is_over)
    page.paragraph(
        "No instruction is above the next level's budget: the registers to save are idle ones, "
        "which amdgpu_waves_per_eu can make the allocator give up.");
}

void write_spills(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  constexpr std::array kinds{"VGPRs in scratch", "VGPRs in AGPRs", "SGPRs in lanes"};
  LineTable table(kernel, {{"KIND"},
                           {"LOOP DEPTH", Fit::right},
                           {"STORES", Fit::right},
                           {"LOADS", Fit::right},
                           {"AT", Fit::name},
                           {"IN CALLEE", Fit::name}});
  for (const Spill& spill : spills_of(kernel))
    table.add({{kinds.at(static_cast<std::size_t>(spill.kind)),
                spill.loop_depth > 0 ? Tone::warning : Tone::plain},
               number(spill.loop_depth),
               number(spill.stores),
               number(spill.loads),
               linked_place(page, pressure, spill.location, spill.addresses),
               spill.callee.str()},
              spill.location);
  std::move(table).write(page, "Spills");
}

void write_private_scratch(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  LineTable table(kernel, {{"LOOP DEPTH", Fit::right},
                           {"STORES", Fit::right},
                           {"LOADS", Fit::right},
                           {"AT", Fit::name},
                           {"IN CALLEE", Fit::name}});
  for (const PrivateAccess& access : kernel.spill_code->private_scratch)
    table.add(
        {number(access.loop_depth), number(access.stores), number(access.loads),
         linked_place(page, pressure, access.location, access.addresses), access.callee.str()},
        access.location);
  std::move(table).write(page, "Scratch that is no spill");
}

void write_details(Page& page, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  if (kernel.loops) write_loops(page, kernel.loops->all);
  write_chain(page, kernel);
  write_live_groups(page, kernel);
  write_lines_over_budget(page, kernel);
  write_spills(page, kernel);
  if (kernel.spill_code) write_private_scratch(page, kernel);
  if (!pressure.curve.empty()) {
    page.section(formatted("Live vector registers over {}",
                           counted(pressure.instruction_count, "instruction")));
    page.picture(curve_picture(pressure));
  }
  if (!pressure.instructions.empty()) {
    page.section("Instructions");
    page.picture(annotated_listing(kernel));
  }
}

}  // namespace

void write_findings(Page& page, const Kernel& kernel) {
  page.title(formatted("{} on {}", display_name(kernel), full_target(kernel)));
  if (kernel.pressure) page.facts(pressure_facts(page, kernel));
  if (kernel.pressure && kernel.pressure->at) write_details(page, kernel);
  write_notes(page, kernel);
}

}  // namespace gfxocc
