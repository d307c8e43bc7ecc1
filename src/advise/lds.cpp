// Bank conflicts, with the cure that the analysis has tried, and misaligned accesses.
#include <bit>
#include <iterator>
#include <utility>

#include "advise/accesses.hpp"
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {
namespace {

using LdsGroup = AccessGroup<LdsAccess>;

constexpr int grave_ways_outside_loops = 8;

/// Where its share cannot be told, a conflict of so many ways is worth an edit.
constexpr int grave_ways = 4;

/// A milder one must waste one in so many of the LDS cycles of all code that runs at least as
/// often.
constexpr int least_share = 4;

/// Shorter rows are rather a pattern in a flat array.
constexpr int shortest_row = 64;

std::pair<int, int> cycles_and_ideal(const LdsAccess& access) {
  return {access.cost->cycles, access.cost->ideal_cycles};
}

/// The compiler may give a loop a second, vectorised version for a step of 1, which runs only in a
/// workgroup of one thread. More lanes would overwrite each other there.
bool is_for_one_lane(const LdsAccess& access) {
  return access.kind == Access::write && access.stride > 0 && access.width > access.stride;
}

bool is_grave(const Memory& memory, const LdsGroup& group) {
  const LdsAccess& worst = *group.worst;
  if (worst.agreed_ways() >= grave_ways) return true;
  std::int64_t all = 0;
  for (const LdsAccess& each : memory.lds)
    if (each.cost && each.runs >= worst.runs) all += each.cost->cycles;
  return std::int64_t{group.cost - group.ideal} * least_share >= all;
}

/// Cures name the worst access of their array, which stands for its line.
class Cures {
 public:
  explicit Cures(const Memory& memory) {
    for (const Cure& cure : memory.cures) {
      const auto named =
          std::ranges::lower_bound(memory.lds, cure.address, {}, &LdsAccess::address);
      if (named != memory.lds.end() && cure.waves_per_simd != 0 &&
          cure.cycles_after < cure.cycles_before)
        by_place_.try_emplace({place_key(*named), cure.kind}, &cure);
    }
  }

  [[nodiscard]] const Cure* find(const LdsAccess& access, Cure::Kind kind) const {
    const auto found = by_place_.find({place_key(access), kind});
    return found != by_place_.end() ? found->second : nullptr;
  }

  [[nodiscard]] bool has_any(const LdsAccess& access) const {
    return find(access, Cure::Kind::padding) != nullptr ||
           find(access, Cure::Kind::swizzle) != nullptr;
  }

  [[nodiscard]] bool has_swizzle_as_good_as(const Cure& padding, const LdsAccess& access) const {
    const Cure* swizzle = find(access, Cure::Kind::swizzle);
    return swizzle != nullptr && swizzle->cycles_after <= padding.cycles_after;
  }

 private:
  std::map<std::pair<PlaceKey, Cure::Kind>, const Cure*> by_place_;
};

void take_cure(const Subject& s, const Cure& cure, Advice& advice) {
  advice.basis = Basis::estimated;  // The array's rows are inferred.
  if (!cure.array.empty()) advice.array = cure.array;
  advice.change.lds_row_bytes = cure.row_bytes;
  if (cure.kind == Cure::Kind::padding)
    advice.change.lds_pad_bytes = cure.pad_bytes;
  else
    advice.change.lds_swizzle_rows = cure.swizzle_rows;
  advice.remedy = sentence(describe_change(cure));
  if (cure.kind == Cure::Kind::padding && !cure.rows_are_declared)
    advice.remedy += concat(" If it has no rows of that length, leave ", cure.pad_bytes,
                            " bytes unused after every ", cure.row_bytes, ".");
  advice.gives.waves_per_simd = s.kernel.lacks_dynamic_lds() ? std::nullopt : cure.waves_per_simd;
  advice.gives.lds_cycles = cure.cycles_after;
  if (!s.kernel.lacks_dynamic_lds()) advice.gives.lds_bytes = s.usage.lds_bytes + cure.added_bytes;
  advice.outcome = concat(cure.cycles_after, " cycles for the array's accesses instead of ",
                          cure.cycles_before, ", at the price of ",
                          cure.added_bytes > 0 ? concat(cure.added_bytes, " more bytes of LDS")
                                               : "more address arithmetic",
                          ", with ", against_now(s, advice.gives.waves_per_simd));
}

std::string_view remedy_without_cure(const Collision& collision) {
  if (collision.bytes_apart == 0)
    return "Combine the lanes' values within the wave first, as with shuffles, and let one lane "
           "update LDS.";
  return "Index the array so that neighbouring lanes use neighbouring elements. If they must walk "
         "down a column or a diagonal, lengthen its rows until they are an odd number of 4-byte "
         "words apart.";
}

bool costs_waves(const Subject& s, const Cure* padding) {
  return padding != nullptr && padding->waves_per_simd &&
         padding->waves_per_simd < s.now.waves_per_simd;
}

Advice about_conflict(const Subject& s, const LdsGroup& group, const Cures& cures) {
  const LdsAccess& worst = *group.worst;
  const Collision& pair = *worst.cost->collision;
  Advice advice = about_access(s, AdviceCode::lds_conflict, group);
  advice.finding = concat("An LDS ", name_of(worst.kind), in_loops(worst.loop_depth),
                          " has a bank conflict of ", up_to(worst), worst.agreed_ways(), " ways");
  advice.evidence = {
      concat("Lanes ", pair.lanes[0], " and ", pair.lanes[1],
             pair.bytes_apart == 0 ? " update one address"
                                   : concat(" are ", std::abs(std::int64_t{pair.bytes_apart}),
                                            " bytes apart, which puts both on bank ", pair.bank),
             ", so they take turns (the bank rule is ", name_of(*worst.evidence), ")."),
      concat("This ", mnemonic_in(worst), " takes ", up_to(worst), worst.cost->cycles,
             " cycles; without a conflict it would take ", worst.cost->ideal_cycles, ".",
             among_its_like(group))};

  const Cure* padding = cures.find(worst, Cure::Kind::padding);
  const Cure* swizzle = cures.find(worst, Cure::Kind::swizzle);
  if (padding == nullptr && swizzle == nullptr) {
    advice.remedy = remedy_without_cure(pair);
    advice.gives.lds_cycles = group.ideal;
    advice.outcome = concat("at best ", amount(group.ideal, "cycle"), " instead of ", group.cost);
    return advice;
  }
  take_cure(s, padding != nullptr ? *padding : *swizzle, advice);
  if (costs_waves(s, padding) && cures.has_swizzle_as_good_as(*padding, worst))
    advice.outcome += concat(". To keep the waves, do not pad, but ", describe_change(*swizzle));
  return advice;
}

Advice about_misalignment(const Subject& s, const LdsGroup& group) {
  const LdsAccess& worst = *group.worst;
  const unsigned alignment = std::bit_ceil(static_cast<unsigned>(*worst.width));
  Advice advice = about_access(s, AdviceCode::lds_misaligned, group);
  advice.finding =
      concat("An LDS ", name_of(worst.kind), in_loops(worst.loop_depth), " is misaligned");
  advice.evidence = {concat("The hardware serves this ", mnemonic_in(worst),
                            " one lane at a time, in ", up_to(worst), worst.cost->cycles,
                            " cycles; aligned, it would take ", worst.cost->ideal_cycles, ".")};
  if (worst.stride) advice.evidence.push_back(concat("Lanes are ", *worst.stride, " bytes apart."));
  advice.remedy = concat("Make the array's start, its rows and any padding multiples of ",
                         alignment, " bytes, or access it in narrower pieces.");
  advice.gives.lds_cycles = group.ideal;
  advice.outcome = concat("at best ", amount(group.ideal, "cycle"), " instead of ", group.cost);
  s.rate(advice, {.ideal_accesses = group.addresses});
  return advice;
}

/// LLVM moves an array that is indexed at run time to LDS, if there is room, with a copy for each
/// work-item of the largest workgroup. The source has no rows there to pad.
void advise_on_promoted_arrays(const Subject& s, const Memory& memory, Pieces& pieces) {
  const auto groups = faulty_groups(
      memory.lds, [](const LdsAccess& each) { return each.private_bytes.has_value(); },
      [](const LdsAccess& each) { return each.cost ? cycles_and_ideal(each) : std::pair(0, 0); });
  if (groups.empty()) return;
  const LdsAccess& worst = *groups.front().worst;
  const int items = s.kernel.declared_workgroup_size ? s.kernel.declared_workgroup_size->max
                                                     : s.usage.workgroup_size;
  const ByteCount bytes = std::min(ByteCount{*worst.private_bytes} * items, s.usage.lds_bytes);
  Usage without = s.with_vgprs(
      std::min(s.usage.total_vgprs + ceil_div(*worst.private_bytes, bank_width), s.unit.max_vgprs));
  without.lds_bytes -= bytes;
  const std::optional<double> waves = s.waves_with(without);
  const bool conflicts = worst.cost && worst.agreed_ways() > 1;
  if (s.reach == Reach::worthwhile && !(conflicts && s.is_hot(worst.runs)) &&
      !(waves && s.is_worth(*waves)))
    return;

  Advice& advice = pieces.emplace_back(about_access(s, AdviceCode::private_array, groups.front()));
  advice.basis = Basis::estimated;
  advice.finding = concat("A local array that is used",
                          worst.loop_depth > 0 ? in_loops(worst.loop_depth) : " here",
                          " is kept in LDS instead of registers");
  advice.evidence = {concat("It takes ", *worst.private_bytes, " bytes for each of ", items, " ",
                            dialect_of(s.kernel).threads, ", which is ", bytes, " bytes of LDS.")};
  if (conflicts)
    advice.evidence.push_back(concat("Neighbouring lanes have copies of their own, so ",
                                     mnemonic_in(worst), " conflicts ", up_to(worst),
                                     worst.agreed_ways(), "-way."));
  advice.remedy =
      concat("Index it only with constants (", dialect_of(s.kernel).constant_indices,
             "), so that it can stay in registers. If an index depends on data, declare "
             "it in ",
             dialect_of(s.kernel).lds, " yourself, with the work-item as its last index.");
  advice.gives = {
      .waves_per_simd = waves, .total_vgprs = without.total_vgprs, .lds_bytes = without.lds_bytes};
  advice.outcome = concat(without.lds_bytes, " bytes of LDS and up to ", without.total_vgprs,
                          " VGPRs, with ", against_now(s, waves));
  Cured cured{.waves_per_simd = waves > s.now.waves_per_simd ? waves : std::nullopt};
  for (const LdsGroup& group : groups)
    std::ranges::copy(group.addresses, std::back_inserter(cured.removed_accesses));
  s.rate(advice, cured);
}

/// A padding that does not repay the waves that it costs is a cure only with room made for it.
void rate_against_lost_waves(const Subject& s, const Cure& padding, Cured cured, Advice& advice) {
  cured.waves_per_simd = padding.waves_per_simd;
  cured.least_share = cured.least_share.value_or(minor_share);
  s.rate(advice, cured);
  if (!advice.is_minor) return;
  advice.remedy += " Free as much LDS elsewhere, or the lost waves cost what the padding saves.";
  cured.waves_per_simd.reset();
  cured.least_share = least_share_for_a_rewrite;
  s.rate(advice, cured);
}

/// One piece for each array that has a cure, and one for the worst line if that has none.
void advise_on_conflicts(const Subject& s, const Memory& memory, Pieces& pieces) {
  const auto conflicts = [](const LdsAccess& each) {
    return each.cost && each.cost->collision && each.agreed_ways() > 1 && !each.private_bytes &&
           each.cost->cycles > each.cost->ideal_cycles && !is_for_one_lane(each);
  };
  const std::vector<LdsGroup> groups = faulty_groups(memory.lds, conflicts, cycles_and_ideal);
  const Cures cures(memory);
  std::vector<const LdsGroup*> chosen;
  std::vector<std::uint64_t> others;
  for (const LdsGroup& group : groups) {
    if (chosen.empty() || (chosen.size() < most_pieces_of_a_kind && cures.has_any(*group.worst)))
      chosen.push_back(&group);
    else
      std::ranges::copy(group.addresses, std::back_inserter(others));
  }
  for (const LdsGroup* group : chosen) {
    Advice advice = about_conflict(s, *group, cures);
    if (!s.is_hot(group->worst->runs) && group->worst->agreed_ways() < grave_ways_outside_loops) {
      make_minor(advice);
    } else {
      // The other lines are mostly those of the same array, which one change of layout cures too.
      Cured cured{.ideal_accesses = std::exchange(others, {})};
      if (!cured.ideal_accesses.empty())
        advice.evidence.emplace_back(
            "The share includes the conflicts of other accesses, which `gfxocc memory` lists.");
      std::ranges::copy(group->addresses, std::back_inserter(cured.ideal_accesses));
      // Many algorithms cannot avoid the mildest conflict, unless there is a row to pad or swizzle.
      const bool is_mild_and_flat =
          group->worst->agreed_ways() == 2 && advice.change.lds_row_bytes < shortest_row;
      // In Triton it takes only another option or layout.
      if ((is_mild_and_flat || !cures.has_any(*group->worst)) && !s.kernel.triton)
        cured.least_share = least_share_for_a_rewrite;
      if (const Cure* padding = cures.find(*group->worst, Cure::Kind::padding);
          costs_waves(s, padding) && !cures.has_swizzle_as_good_as(*padding, *group->worst))
        rate_against_lost_waves(s, *padding, cured, advice);
      else
        s.rate(advice, cured);
      if (!advice.share && !is_grave(memory, *group)) continue;
      // Such a conflict is often what remains of a cured one, and as a minor piece it would keep
      // a comparison from seeing the cure.
      if (is_mild_and_flat && advice.is_minor && advice.share >= minor_share) continue;
    }
    pieces.push_back(std::move(advice));
  }
}

}  // namespace

void advise_on_lds(const Subject& s, Pieces& pieces) {
  const Memory* memory = s.code.memory();
  if (memory == nullptr) return;
  advise_on_promoted_arrays(s, *memory, pieces);
  const auto is_misaligned = [](const LdsAccess& each) {
    return each.cost && each.cost->misaligned && each.cost->cycles > each.cost->ideal_cycles &&
           !is_for_one_lane(each);
  };
  const auto misaligned = faulty_groups(memory->lds, is_misaligned, cycles_and_ideal);
  if (!misaligned.empty()) pieces.push_back(about_misalignment(s, misaligned.front()));
  advise_on_conflicts(s, *memory, pieces);
}

}  // namespace gfxocc::advising
