// What one LDS instruction of one wave costs, from the addresses of its lanes. The hardware serves
// an instruction in fixed groups of lanes, and only the lanes of one group can conflict.
// docs/memory.md gives the rules with their sources.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

#include "gfxocc/target.hpp"

namespace gfxocc {

inline constexpr int bank_width = 4;
inline constexpr int most_lanes = 64;

enum class Access : std::uint8_t { read, write, atomic };

constexpr std::string_view name_of(Access kind) {
  constexpr std::array<std::string_view, 3> names{"read", "write", "atomic"};
  return names.at(static_cast<std::size_t>(kind));
}

/// How a rule is known, weakest first.
enum class Evidence : std::uint8_t { inferred, documented, measured };

constexpr std::string_view name_of(Evidence evidence) {
  constexpr std::array<std::string_view, 3> names{"inferred", "documented", "measured"};
  return names.at(static_cast<std::size_t>(evidence));
}

struct LdsInstruction {
  Access kind = Access::read;
  int width = 4;      ///< Bytes at each address: 1, 2, 4, 8, 12 or 16.
  int addresses = 1;  ///< 2 for `read2`, `write2` and their kin.
  /// Added to each lane's address. In bytes, although the two-address forms are written in
  /// elements.
  std::array<std::uint32_t, 2> offsets{};

  /// The aligned piece of LDS that one lane occupies.
  [[nodiscard]] constexpr std::uint32_t slot() const {
    return std::bit_ceil(static_cast<std::uint32_t>(std::max(width, bank_width)));
  }
};

/// The byte address of each lane of a wave.
struct LaneAddresses {
  int wave_size = most_lanes;
  std::uint64_t active = 0;  ///< A bit for each lane that takes part.
  std::array<std::uint32_t, most_lanes> of{};

  /// Calls `visit(lane)` for the active lanes, in order.
  template <class Visit>
  constexpr void each(Visit visit) const {
    for (std::uint64_t left = active; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }
};

/// `address(lane)` gives a number, or an optional one that is absent for an inactive lane.
template <class Function>
constexpr LaneAddresses lane_addresses(int wave_size, Function address) {
  LaneAddresses lanes{.wave_size = wave_size};
  for (int lane = 0; lane < wave_size; ++lane) {
    if (const std::optional<std::int64_t> given = address(lane)) {
      lanes.active |= std::uint64_t{1} << lane;
      lanes.of.at(lane) = static_cast<std::uint32_t>(*given);
    }
  }
  return lanes;
}

struct BankRule {
  int banks = 32;
  int group_size = 32;
  bool is_crossed = false;  ///< A group is made of fours from both halves of 32 lanes.
  Evidence evidence = Evidence::inferred;

  [[nodiscard]] constexpr int groups_in(int wave_size) const {
    return std::max(wave_size / group_size, 1);
  }
  [[nodiscard]] constexpr int group_of(int lane) const {
    if (!is_crossed) return lane >> std::countr_zero(static_cast<unsigned>(group_size));
    if (group_size == 8) return (lane >> 5 << 2) + ((lane >> 2 & 3) ^ (lane >> 4 & 1));
    return (lane >> 5 << 1) + ((lane >> 2 ^ lane >> 3 ^ lane >> 4) & 1);
  }
  [[nodiscard]] constexpr int bank_of(std::uint32_t address) const {
    return static_cast<int>(address / bank_width) & (banks - 1);
  }
};

/// Two lanes of one group that need one bank in different cycles.
struct Collision {
  std::array<int, 2> lanes{};
  int bank = 0;
  std::int32_t bytes_apart = 0;  ///< From the first to the second; 0 only for an atomic.
};

struct BankCost {
  int ways = 1;  ///< The most turns that one bank needs for one group.
  int cycles = 0;
  int ideal_cycles = 0;
  int extra_cycles = 0;                ///< What the hardware's conflict counter counts.
  bool misaligned = false;             ///< Then it goes a lane at a time, which is no conflict.
  std::optional<Collision> collision;  ///< On a bank that needs `ways` turns.
};

namespace detail {

constexpr BankRule rule_of_read(const Target& chip, const LdsInstruction& read, Evidence basis) {
  using enum Evidence;
  const bool is_cdna4 = chip.architecture == &architectures::cdna4;
  if (read.width <= 4) return {32, 32, false, is_cdna4 ? documented : measured};
  if (read.width == 8 && !is_cdna4) return {32, 16, false, basis};
  if (read.width == 8)
    return read.addresses == 1 ? BankRule{64, 32, false, measured} : BankRule{32, 16};
  if (chip.generation == 12) return {32, 8, false, read.width == 12 ? documented : measured};
  if (read.width == 12)
    return {32, 8, true, is_cdna4 || chip.generation == 10 ? measured : inferred};
  return is_cdna4 ? BankRule{64, 16, true, measured} : BankRule{32, 8, true, basis};
}

constexpr std::optional<BankRule> rule_of_chip(const Target& chip, const LdsInstruction& access) {
  using enum Evidence;
  if (chip.generation < 9 || chip.generation > 12 || chip.has(traits::provisional) ||
      chip.architecture == &architectures::rdna1 || chip.architecture == &architectures::gfx125)
    return std::nullopt;
  const bool is_mi300_on = chip.generation == 9 && chip.has(traits::always_flat_scratch);
  if (access.kind == Access::read)
    return rule_of_read(chip, access, chip.generation > 9 || is_mi300_on ? measured : inferred);

  BankRule rule{32, 128 / static_cast<int>(access.slot())};
  const bool is_cdna4 = chip.architecture == &architectures::cdna4;
  if (chip.generation == 10)
    rule.evidence = measured;
  else if (is_mi300_on && access.kind == Access::write && access.width == 8)
    rule.evidence = is_cdna4 ? measured : inferred;
  else if (is_mi300_on && access.kind == Access::write && (is_cdna4 || access.width != 12))
    rule.evidence = documented;
  return rule;
}

/// Adds the cost of one of an instruction's addresses.
constexpr void add_cost(const BankRule& rule, const LdsInstruction& access, std::uint32_t offset,
                        const LaneAddresses& lanes, BankCost& cost) {
  const int groups = rule.groups_in(lanes.wave_size);
  cost.ideal_cycles += groups;
  std::uint32_t low_bits = 0;
  lanes.each([&](int lane) { low_bits |= lanes.of[lane] + offset; });
  if (access.width >= bank_width && low_bits % access.slot() != 0) {
    cost.misaligned = true;
    cost.cycles += std::max(groups, std::popcount(lanes.active));
    return;
  }

  // Aligned slots share all their banks or none, so the first bank stands for them. The lanes that
  // take turns at one bank of one group form a queue, which is linked from its end.
  constexpr int most_groups = 8;
  struct Queue {
    std::uint8_t turns = 0;
    std::uint8_t last = 0;
  };
  std::array<Queue, std::size_t{most_groups} * most_lanes / 2> queues{};
  std::array<std::uint8_t, most_lanes> before{};
  std::array<int, most_groups> ways{};
  std::uint32_t highest = 0;
  const auto dword = [&](int lane) { return (lanes.of[lane] + offset) / bank_width; };
  lanes.each([&](int lane) {
    const int group = rule.group_of(lane);
    const int bank = rule.bank_of(lanes.of[lane] + offset);
    Queue& queue = queues[group * rule.banks + bank];
    if (access.kind != Access::atomic && dword(lane) <= highest)
      for (int left = queue.turns, other = queue.last; left > 0; --left, other = before[other])
        if (dword(other) == dword(lane)) return;
    highest = std::max(highest, dword(lane));
    before[lane] = queue.last;
    queue = {static_cast<std::uint8_t>(queue.turns + 1), static_cast<std::uint8_t>(lane)};
    ways[group] = std::max<int>(ways[group], queue.turns);
    if (queue.turns <= cost.ways) return;
    cost.ways = queue.turns;
    int second = lane;
    for (int left = queue.turns; left > 2; --left) second = before[second];
    const int first = before[second];
    cost.collision = {
        {first, second}, bank, static_cast<std::int32_t>(lanes.of[second] - lanes.of[first])};
  });
  int extra = 0;
  for (const int turns : ways) extra += std::max(turns - 1, 0);
  cost.extra_cycles += extra;
  cost.cycles += groups + extra;
}

}  // namespace detail

/// Absent where no rule is published. A generic target has one if all its chips agree.
constexpr std::optional<BankRule> bank_rule(const Target& target, const LdsInstruction& access) {
  if (!target.has(traits::generic)) return detail::rule_of_chip(target, access);
  std::optional<BankRule> agreed;
  for (const Target& chip : targets) {
    if (chip.generic_name != target.name) continue;
    const std::optional<BankRule> rule = detail::rule_of_chip(chip, access);
    if (!rule ||
        (agreed && (agreed->banks != rule->banks || agreed->group_size != rule->group_size)))
      return std::nullopt;
    if (!agreed || rule->evidence < agreed->evidence) agreed = rule;
  }
  return agreed;
}

/// The rule that a serious source gives in place of `bank_rule`; absent where all agree.
constexpr std::optional<BankRule> disputed_bank_rule(const Target& target,
                                                     const LdsInstruction& access) {
  const auto is_cdna4 = [&](const Target& chip) {
    return chip.architecture == &architectures::cdna4 && runs_on(target, chip);
  };
  if (access.kind != Access::read || access.width > 4 || target.generation != 9 ||
      std::none_of(targets.begin(), targets.end(), is_cdna4))
    return std::nullopt;
  return BankRule{64, 64, false, Evidence::measured};
}

/// `rule` is what `bank_rule` or `disputed_bank_rule` gives for the instruction. Two addresses of
/// one instruction never conflict with each other, so their costs add.
constexpr BankCost bank_cost(const BankRule& rule, const LdsInstruction& access,
                             const LaneAddresses& lanes) {
  BankCost cost;
  for (int at = 0; at < access.addresses; ++at)
    detail::add_cost(rule, access, access.offsets.at(at), lanes, cost);
  return cost;
}

/// Takes a mnemonic in either spelling, such as `ds_read2st64_b32` or `ds_load_b128`, and its
/// offsets as the assembler does. Absent for what the model leaves out, such as `ds_bpermute_b32`.
constexpr std::optional<LdsInstruction> lds_instruction(std::string_view mnemonic,
                                                        std::uint32_t offset0 = 0,
                                                        std::uint32_t offset1 = 0) {
  const auto has = [&](auto... words) { return (... || (mnemonic.find(words) != mnemonic.npos)); };
  const auto is = [&](auto... verbs) { return (... || mnemonic.substr(3).starts_with(verbs)); };
  if (!mnemonic.starts_with("ds_") || has("src2")) return std::nullopt;
  LdsInstruction access{.kind = is("read", "load") ? Access::read : Access::write, .width = 0};
  if (is("add_", "sub_", "rsub_", "inc_", "dec_", "min_", "max_", "and_", "or_", "xor_", "mskor_",
         "cmpst", "wrxchg", "storexchg", "wrap_", "pk_add_", "cond"))
    access.kind = Access::atomic;
  else if (!is("read", "load", "write", "store"))
    return std::nullopt;

  // In `ds_read_b64_tr_b16` and `ds_read_u8_d16` the widest size is the one that counts.
  if (has("_b8", "_u8", "_i8")) access.width = 1;
  if (has("_b16", "_u16", "_i16")) access.width = 2;
  if (has("_b32", "_u32", "_i32", "_f32", "pk_add")) access.width = 4;
  if (has("_b64", "_u64", "_i64", "_f64")) access.width = 8;
  if (has("_b96")) access.width = 12;
  if (has("_b128")) access.width = 16;
  if (access.width == 0) return std::nullopt;

  access.addresses = has("read2", "write2", "wrxchg2", "2addr") ? 2 : 1;
  const std::uint32_t step =
      access.addresses == 1 ? 1 : access.width * (has("2st64", "stride64") ? 64 : 1);
  access.offsets = {offset0 * step, offset1 * step};
  return access;
}

}  // namespace gfxocc
