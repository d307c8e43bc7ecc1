#include "analysis/pressure/summary.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

namespace gfxocc::machine {
namespace {

constexpr std::size_t most_ranges = 8;

void cover(AddressRange& range, std::uint64_t address) {
  range = {std::min(range.first, address), std::max(range.last, address)};
}

std::uint64_t key_of(Position position) {
  return std::uint64_t{position.file} << 32 | position.line;
}

template <class Small>
Small saturated(int value) {
  return static_cast<Small>(std::min<int>(value, std::numeric_limits<Small>::max()));
}

bool is_over_budget(const Registers& live, const std::optional<PressureGoal>& goal) {
  if (!goal) return false;
  const Needs& needs = goal->next.needs;
  const auto exceeds = [](int count, std::optional<int> most) { return most && count > *most; };
  return exceeds(live.total_vgprs, needs.total_vgprs) || exceeds(live.vgprs, needs.vgprs) ||
         exceeds(live.agprs, needs.agprs) || exceeds(live.sgprs, needs.sgprs);
}

/// Absent unless registers stand in the way of the analysed kernel's next level.
std::optional<PressureGoal> goal_of(const Kernel& kernel, const Registers& peak) {
  if (!kernel.occupancy || !kernel.occupancy->next) return std::nullopt;
  const NextLevel& next = *kernel.occupancy->next;
  const Needs& needs = next.needs;
  if (!needs.total_vgprs && !needs.vgprs && !needs.agprs && !needs.sgprs) return std::nullopt;
  const Unit unit = unit_of(kernel);
  PressureGoal goal{next, occupancy(unit, meeting(unit, usage_of(kernel), needs)).limited_by};
  goal.peak_is_over = is_over_budget(peak, goal);
  return goal;
}

/// The definitions of one line.
struct Gathered {
  LiveGroup group;
  RoleCounts roles;
  std::array<const LastUse*, all_roles.size()> last_uses{};

  const LastUse*& last_use_of(RegisterRole role) {
    return last_uses.at(static_cast<std::size_t>(role));
  }

  void add(const ReachingDefinition& definition) {
    group.registers += definition.registers;
    group.role = definition.role;
    if (definition.role) roles[*definition.role] += definition.registers;
    if (const std::optional<LastUse>& use = definition.last_use) {
      const auto rank = [](const LastUse& each) {
        return std::pair(each.lateness, each.point.address);
      };
      if (const LastUse*& last = last_use_of(*definition.role); !last || rank(*use) > rank(*last))
        last = &*use;
    }
    if (!definition.address) return;
    if (!group.written) group.written = {*definition.address, *definition.address};
    cover(*group.written, *definition.address);
  }
};

class Summariser {
 public:
  Summariser(PressureTable& table, const SourceFiles& files) : table_(table), files_(files) {}

  void add_peak() {
    for (const Registers& live : table_.live) raise_to(result.peak, live);
    const auto live = std::ranges::max_element(table_.live, {}, &Registers::total_vgprs);
    const ProgramPoint& point = table_.points[live - table_.live.begin()];
    result.at = {point.address, point.loop_depth, *live, frames_of(table_.scopes),
                 frames_of(table_.callee_scopes)};
  }

  void add_live_groups() {
    std::map<std::tuple<bool, Position, std::uint64_t>, Gathered> groups;
    for (const ReachingDefinition& definition : table_.definitions) {
      groups[{definition.address.has_value(), definition.position,
              definition.position ? 0 : definition.block}]
          .add(definition);
      if (definition.role) result.roles[*definition.role] += definition.registers;
    }
    result.live_from.reserve(groups.size());
    for (auto& [key, gathered] : groups) {
      LiveGroup& group = result.live_from.emplace_back(std::move(gathered.group));
      group.location = files_.location_of(std::get<Position>(key));
      if (!group.role) continue;
      group.role = gathered.roles.commonest();
      if (const LastUse* use = gathered.last_use_of(*group.role))
        group.last_use = {files_.location_of(use->point.position), use->point.address};
    }
    std::ranges::sort(result.live_from, {}, [](const LiveGroup& group) {
      return std::tuple(-group.registers, group.written ? group.written->first : 0,
                        group.written.has_value(), group.location.line);
    });
  }

  void add_lines() {
    std::vector<std::pair<Position, LinePressure>> lines;
    std::size_t current = 0;
    for (const auto& [point, live] : llvm::zip(table_.points, table_.live)) {
      if (!point.position) continue;
      if (lines.empty() || lines[current].first != point.position)
        current = line_numbers_.try_emplace(key_of(point.position), lines.size()).first->second;
      if (current == lines.size())
        lines.emplace_back(point.position, LinePressure{files_.location_of(point.position)});
      LinePressure& line = lines[current].second;
      line.total_vgprs = std::max(line.total_vgprs, live.total_vgprs);
      line.sgprs = std::max(line.sgprs, live.sgprs);
      line.over_budget = line.over_budget || is_over_budget(live, result.goal);
    }
    // Not by the files' numbers, which depend on the kernels that were read before this one.
    std::ranges::sort(lines, {}, [](const auto& line) {
      const Location& at = line.second.location;
      return std::tuple(-line.second.total_vgprs, std::string_view(at.file->path), at.line);
    });
    result.lines.reserve(lines.size());
    for (auto& [position, line] : lines) {
      line_numbers_[key_of(position)] = static_cast<std::int32_t>(result.lines.size());
      result.lines.push_back(std::move(line));
    }
  }

  void add_ranges_over_budget() {
    std::vector<RangePressure> ranges;
    bool is_open = false;
    for (const auto& [point, live] : llvm::zip(table_.points, table_.live)) {
      const bool was_open =
          std::exchange(is_open, !point.position && is_over_budget(live, result.goal));
      if (!is_open) continue;
      if (!was_open) ranges.push_back({{point.address, point.address}});
      RangePressure& range = ranges.back();
      cover(range.addresses, point.address);
      range.total_vgprs = std::max(range.total_vgprs, live.total_vgprs);
      range.sgprs = std::max(range.sgprs, live.sgprs);
    }
    std::ranges::sort(ranges, {}, [](const auto& range) {
      return std::pair(-range.total_vgprs, range.addresses.first);
    });
    ranges.resize(std::min(ranges.size(), most_ranges));
    result.ranges_over_budget.assign(ranges.begin(), ranges.end());
  }

  void add_curve(std::size_t most_points) {
    const std::size_t count = table_.points.size();
    const std::size_t points = std::min(most_points, count);
    if (points == 0) return;
    result.curve.resize(points);
    for (std::size_t at = count; at-- > 0;) {
      const Registers& live = table_.live[at];
      const ProgramPoint& place = table_.points[at];
      CurvePoint& point = result.curve[at * points / count];
      point.agprs = std::max(point.agprs, saturated<std::uint16_t>(live.agprs));
      point.sgprs = std::max(point.sgprs, saturated<std::uint16_t>(live.sgprs));
      point.loop_depth = std::max(point.loop_depth, saturated<std::uint8_t>(place.loop_depth));
      if (live.total_vgprs < point.total_vgprs) continue;
      point.total_vgprs = saturated<std::uint16_t>(live.total_vgprs);
      point.address = place.address;
      point.line = place.position ? line_numbers_.at(key_of(place.position)) : -1;
    }
    for (const auto& [at, kind] : table_.spills) result.curve[at * points / count].spills = true;
  }

  void add_instructions() {
    result.instructions.reserve(table_.texts.size());
    for (std::size_t at = 0; at < table_.texts.size(); ++at) {
      const ProgramPoint& point = table_.points[at];
      result.instructions.push_back({point.address, std::move(table_.texts[at]), table_.live[at],
                                     table_.live_sets.empty() ? Text() : Text(table_.live_sets[at]),
                                     files_.location_of(point.position), point.loop_depth});
    }
    for (const auto& [at, kind] : table_.spills) result.instructions[at].spill = kind;
  }

  Pressure result;

 private:
  std::vector<Frame> frames_of(const std::vector<Scope>& scopes) {
    std::vector<Frame> frames;
    frames.reserve(scopes.size());
    for (const Scope& scope : scopes)
      frames.push_back(
          {std::string(short_name(demangled(scope.function))), files_.location_of(scope.position)});
    return frames;
  }

  PressureTable& table_;
  const SourceFiles& files_;
  llvm::DenseMap<std::uint64_t, std::int32_t> line_numbers_;
};

}  // namespace

Pressure summarise(PressureTable table, const Kernel& kernel, const SourceFiles& files,
                   const PressureOptions& options) {
  Summariser summariser(table, files);
  Pressure& result = summariser.result;
  if (table.points.empty()) return {};
  result.instruction_count = static_cast<int>(table.points.size());
  summariser.add_peak();
  result.goal = goal_of(kernel, result.peak);
  summariser.add_live_groups();
  summariser.add_lines();
  summariser.add_ranges_over_budget();
  summariser.add_curve(std::max(options.curve_points, 0));
  if (options.depth == PressureDepth::instructions) summariser.add_instructions();
  return std::move(result);
}

}  // namespace gfxocc::machine
