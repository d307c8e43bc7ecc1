#include "pressure/summary.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <tuple>

#include "gfxocc/names.hpp"
#include "pressure/goal.hpp"

namespace gfxocc {
namespace {

std::pair<std::string_view, int> key_of(const SourceText& text) {
  return {text.location.file->path, text.location.line};
}

}  // namespace

std::string_view Pressure::text_of(const Location& location) const {
  if (!location.file) return {};
  const SourceText sought{location};
  const auto found = std::ranges::lower_bound(source, key_of(sought), {}, key_of);
  if (found == source.end() || key_of(*found) != key_of(sought)) return {};
  return found->text;
}

namespace pressure {
namespace {

constexpr std::size_t most_ranges = 8;

void cover(AddressRange& range, std::uint64_t address) {
  range = {std::min(range.first, address), std::max(range.last, address)};
}

template <class Small>
Small saturated(int value) {
  return static_cast<Small>(std::min<int>(value, std::numeric_limits<Small>::max()));
}

class Summariser {
 public:
  Summariser(Profile& profile, SourceFiles& files) : profile_(profile), files_(files) {}

  void add_spills() {
    // Without lines, each basic block stands for one.
    std::map<std::tuple<SpillKind, int, Position, std::uint32_t>, Spill> groups;
    for (const SpillAccess& access : profile_.spills) {
      const Sample& sample = profile_.samples[access.sample];
      const auto [entry, is_new] = groups.try_emplace(
          {access.kind, sample.loop_depth, sample.position, sample.position ? 0 : sample.block});
      Spill& spill = entry->second;
      if (is_new)
        spill = {access.kind,
                 show(sample.position),
                 {sample.address, sample.address},
                 sample.loop_depth};
      cover(spill.addresses, sample.address);
      ++(access.is_store ? spill.stores : spill.loads);
    }
    for (auto& [key, spill] : groups) result.spills.push_back(std::move(spill));
    std::ranges::sort(result.spills, {}, [](const Spill& spill) {
      return std::tuple(-spill.loop_depth, spill.kind, -spill.stores - spill.loads,
                        spill.addresses.first);
    });
  }

  void add_peak() {
    result.peak = profile_.peak();
    const Sample& sample = profile_.samples[profile_.first_peak()];
    result.at = {sample.address, sample.loop_depth, sample.live, frames_of(profile_.scopes),
                 frames_of(profile_.callee_scopes)};
  }

  void add_live_groups() {
    std::map<std::tuple<bool, Position, std::uint64_t>, LiveGroup> groups;
    for (const Holding& holding : profile_.holdings) {
      LiveGroup& group = groups[{holding.address.has_value(), holding.position,
                                 holding.position ? 0 : holding.block}];
      group.location = show(holding.position);
      group.registers += holding.registers;
      if (!holding.address) continue;
      if (!group.written) group.written = {*holding.address, *holding.address};
      cover(*group.written, *holding.address);
    }
    result.live_from.reserve(groups.size());
    for (auto& [key, group] : groups) result.live_from.push_back(std::move(group));
    std::ranges::sort(result.live_from, {}, [](const LiveGroup& group) {
      return std::tuple(-group.registers, group.written ? group.written->first : 0,
                        group.written.has_value(), group.location.line);
    });
  }

  void add_lines() {
    std::vector<std::pair<Position, LinePressure>> lines;
    for (const Sample& sample : profile_.samples) {
      if (!sample.position) continue;
      const auto [entry, is_new] = line_numbers_.try_emplace(sample.position, lines.size());
      if (is_new) lines.emplace_back(sample.position, LinePressure{show(sample.position)});
      LinePressure& line = lines[entry->second].second;
      line.total_vgprs = std::max(line.total_vgprs, sample.live.total_vgprs);
      line.sgprs = std::max(line.sgprs, sample.live.sgprs);
      line.over_budget = line.over_budget || is_over_budget(sample.live, result.goal);
    }
    std::ranges::sort(lines, {}, [](const auto& line) {
      return std::pair(-line.second.total_vgprs, line.first);
    });
    result.lines.reserve(lines.size());
    for (auto& [position, line] : lines) {
      line_numbers_[position] = static_cast<std::int32_t>(result.lines.size());
      result.lines.push_back(std::move(line));
    }
  }

  void add_ranges_over_budget() {
    std::vector<RangePressure> ranges;
    bool is_open = false;
    for (const Sample& sample : profile_.samples) {
      const bool was_open =
          std::exchange(is_open, !sample.position && is_over_budget(sample.live, result.goal));
      if (!is_open) continue;
      if (!was_open) ranges.push_back({{sample.address, sample.address}});
      RangePressure& range = ranges.back();
      cover(range.addresses, sample.address);
      range.total_vgprs = std::max(range.total_vgprs, sample.live.total_vgprs);
      range.sgprs = std::max(range.sgprs, sample.live.sgprs);
    }
    std::ranges::sort(ranges, {}, [](const auto& range) {
      return std::pair(-range.total_vgprs, range.addresses.first);
    });
    ranges.resize(std::min(ranges.size(), most_ranges));
    result.ranges_over_budget.assign(ranges.begin(), ranges.end());
  }

  void add_curve(std::size_t most_points) {
    const std::size_t count = profile_.samples.size();
    const std::size_t points = std::min(most_points, count);
    if (points == 0) return;
    const auto point_of = [&](std::size_t sample) -> CurvePoint& {
      return result.curve[sample * points / count];
    };
    result.curve.resize(points);
    for (std::size_t at = count; at-- > 0;) {
      const Sample& sample = profile_.samples[at];
      CurvePoint& point = point_of(at);
      point.agprs = std::max(point.agprs, saturated<std::uint16_t>(sample.live.agprs));
      point.sgprs = std::max(point.sgprs, saturated<std::uint16_t>(sample.live.sgprs));
      point.loop_depth = std::max(point.loop_depth, saturated<std::uint8_t>(sample.loop_depth));
      if (sample.live.total_vgprs < point.total_vgprs) continue;
      point.total_vgprs = saturated<std::uint16_t>(sample.live.total_vgprs);
      point.address = sample.address;
      point.line = sample.position ? line_numbers_.at(sample.position) : -1;
    }
    for (const SpillAccess& access : profile_.spills) point_of(access.sample).spills = true;
  }

  void add_instructions() {
    result.instructions.reserve(profile_.texts.size());
    for (std::size_t at = 0; at < profile_.texts.size(); ++at) {
      const Sample& sample = profile_.samples[at];
      result.instructions.push_back(
          {sample.address, std::move(profile_.texts[at]), sample.live,
           profile_.live_sets.empty() ? Text() : Text(profile_.live_sets[at]),
           files_.location_of(sample.position), sample.loop_depth});
    }
    for (const SpillAccess& access : profile_.spills)
      result.instructions[access.sample].spill = access.kind;
  }

  void add_source() {
    for (const Position position : shown_)
      if (std::string text = files_.text_of(position); !text.empty())
        result.source.push_back({files_.location_of(position), std::move(text)});
    std::ranges::sort(result.source, {}, key_of);
  }

  Pressure result;

 private:
  Location show(Position position) {
    shown_.insert(position);
    return files_.location_of(position);
  }

  std::vector<Frame> frames_of(const std::vector<Scope>& scopes) {
    std::vector<Frame> frames;
    frames.reserve(scopes.size());
    for (const Scope& scope : scopes)
      frames.push_back({std::string(short_name(scope.function)), show(scope.position)});
    return frames;
  }

  Profile& profile_;
  SourceFiles& files_;
  std::set<Position> shown_;
  std::map<Position, std::int32_t> line_numbers_;
};

}  // namespace

Pressure summarise(Profile profile, const Kernel& kernel, SourceFiles& files,
                   const PressureOptions& options) {
  Summariser summariser(profile, files);
  Pressure& result = summariser.result;
  summariser.add_spills();
  if (options.depth < PressureDepth::peaks || profile.samples.empty()) return std::move(result);

  result.approximate = profile.approximate;
  result.instruction_count = static_cast<int>(profile.samples.size());
  result.private_accesses = profile.private_accesses;
  result.allocation = profile.allocation;
  summariser.add_peak();
  result.goal = goal_of(kernel, result.peak);
  summariser.add_live_groups();
  summariser.add_lines();
  summariser.add_ranges_over_budget();
  summariser.add_curve(std::max(options.curve_points, 0));
  if (options.depth == PressureDepth::instructions) summariser.add_instructions();
  if (options.read_source) summariser.add_source();
  return std::move(result);
}

}  // namespace pressure
}  // namespace gfxocc
