// Bank conflicts, with the cure that the analysis has tried, and misaligned accesses.
#include <bit>
#include <iterator>

#include "advise/accesses.hpp"
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {
namespace {

using LdsGroup = AccessGroup<LdsAccess>;

/// Ways from which a conflict is worth an edit whatever else the kernel does.
constexpr int grave_ways = 4;
constexpr int grave_ways_outside_loops = 8;

/// A milder one must waste one in so many of the LDS cycles of all code that runs at least as
/// often.
constexpr int least_share = 4;

std::pair<int, int> cycles_and_ideal(const LdsAccess& access) {
  return {access.cost->cycles, access.cost->ideal_cycles};
}

std::map<double, std::int64_t> cycles_by_runs(const Memory& memory) {
  std::map<double, std::int64_t> cycles;
  for (const LdsAccess& each : memory.lds)
    if (each.cost) cycles[each.runs] += each.cost->cycles;
  return cycles;
}

bool is_worth_curing(const Subject& s, const LdsGroup& group,
                     const std::map<double, std::int64_t>& cycles) {
  const LdsAccess& worst = *group.worst;
  if (!s.is_hot(worst.runs)) return worst.agreed_ways() >= grave_ways_outside_loops;
  if (worst.agreed_ways() >= grave_ways) return true;
  std::int64_t all = 0;
  for (auto at = cycles.lower_bound(worst.runs); at != cycles.end(); ++at) all += at->second;
  return std::int64_t{group.cost - group.ideal} * least_share >= all;
}

/// Cures name the worst access of their array, which stands for its line.
class Cures {
 public:
  explicit Cures(const Memory& memory) {
    for (const Cure& cure : memory.cures) {
      const auto named =
          std::ranges::lower_bound(memory.lds, cure.address, {}, &LdsAccess::address);
      if (named != memory.lds.end() && cure.waves_per_simd != 0)
        by_place_.try_emplace({place_key(*named), cure.kind}, &cure);
    }
  }

  [[nodiscard]] const Cure* find(const LdsAccess& access, Cure::Kind kind) const {
    const auto found = by_place_.find({place_key(access), kind});
    return found != by_place_.end() ? found->second : nullptr;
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
  advice.gives.waves_per_simd = s.kernel.lacks_dynamic_lds() ? std::nullopt : cure.waves_per_simd;
  advice.gives.lds_cycles = cure.cycles_after;
  if (!s.kernel.lacks_dynamic_lds()) advice.gives.lds_bytes = s.usage.lds_bytes + cure.added_bytes;
  advice.outcome = concat(
      cure.cycles_after, " cycles for the array's accesses instead of ", cure.cycles_before,
      " (ideal ", cure.ideal_cycles, "), for ",
      cure.added_bytes > 0 ? concat(cure.added_bytes, " more bytes") : "more address arithmetic",
      ", with ", against_now(s, advice.gives.waves_per_simd));
}

std::string_view remedy_without_cure(const Collision& collision) {
  if (collision.bytes_apart == 0)
    return "Combine the lanes' values within the wave first, and let one lane update LDS.";
  return "Index the array so that neighbouring lanes use neighbouring elements.";
}

Advice about_conflict(const Subject& s, const LdsGroup& group, const Cures& cures) {
  const LdsAccess& worst = *group.worst;
  const Collision& pair = *worst.cost->collision;
  Advice advice = about_access(s, AdviceCode::lds_conflict, group);
  advice.finding = concat("An LDS ", name_of(worst.kind), " conflicts ", up_to(worst),
                          worst.agreed_ways(), "-way", in_loops(worst.loop_depth));
  advice.evidence = {
      concat(
          mnemonic_in(worst), " takes ", up_to(worst), worst.cost->cycles, " cycles for ",
          worst.cost->ideal_cycles,
          group.instructions > 1 ? concat(", the worst of ", group.instructions, " there.") : "."),
      concat("Lanes ", pair.lanes[0], " and ", pair.lanes[1],
             pair.bytes_apart == 0
                 ? " have one address"
                 : concat(" are ", std::abs(std::int64_t{pair.bytes_apart}), " bytes apart"),
             ", both on bank ", pair.bank, " (", name_of(*worst.evidence), " rule).")};

  const Cure* padding = cures.find(worst, Cure::Kind::padding);
  const Cure* swizzle = cures.find(worst, Cure::Kind::swizzle);
  if (padding == nullptr && swizzle == nullptr) {
    advice.remedy = remedy_without_cure(pair);
    advice.gives.lds_cycles = group.ideal;
    advice.outcome = concat("at best ", group.ideal, " cycles instead of ", group.cost);
    return advice;
  }
  take_cure(s, padding != nullptr ? *padding : *swizzle, advice);
  if (padding != nullptr && swizzle != nullptr && swizzle->cycles_after <= padding->cycles_after &&
      padding->waves_per_simd && padding->waves_per_simd < s.now.waves_per_simd)
    advice.outcome +=
        concat("; to keep the waves, ", describe_change(*swizzle), ", and do not pad");
  return advice;
}

Advice about_misalignment(const Subject& s, const LdsGroup& group) {
  const LdsAccess& worst = *group.worst;
  const unsigned alignment = std::bit_ceil(static_cast<unsigned>(*worst.width));
  Advice advice = about_access(s, AdviceCode::lds_misaligned, group);
  advice.finding =
      concat("An LDS ", name_of(worst.kind), " is misaligned", in_loops(worst.loop_depth));
  advice.evidence = {concat(mnemonic_in(worst), " goes a lane at a time: ", up_to(worst),
                            worst.cost->cycles, " cycles for ", worst.cost->ideal_cycles, ".")};
  if (worst.stride) advice.evidence.push_back(concat("Lanes are ", *worst.stride, " bytes apart."));
  advice.remedy = concat("Make the array's start, its rows and any padding multiples of ",
                         alignment, " bytes, or access it in narrower pieces.");
  advice.gives.lds_cycles = group.ideal;
  advice.outcome = concat("at best ", group.ideal, " cycles instead of ", group.cost);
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
  advice.finding =
      concat("The compiler has moved a private array to LDS", in_loops(worst.loop_depth));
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
}

}  // namespace

void advise_on_lds(const Subject& s, Pieces& pieces) {
  const Memory* memory = s.code.memory();
  if (memory == nullptr) return;
  const std::vector<LdsAccess>& all = memory->lds;
  const auto is_misaligned = [](const LdsAccess& each) {
    return each.cost && each.cost->misaligned;
  };
  const auto conflicts = [](const LdsAccess& each) {
    return each.cost && each.cost->collision && each.agreed_ways() > 1 && !each.private_bytes;
  };
  advise_on_promoted_arrays(s, *memory, pieces);
  if (const auto groups = faulty_groups(all, is_misaligned, cycles_and_ideal); !groups.empty())
    pieces.push_back(about_misalignment(s, groups.front()));

  const Cures cures(*memory);
  const auto cycles = cycles_by_runs(*memory);
  // The other lines of a cured array have no cure of their own, and need none.
  Pieces cured;
  Pieces others;
  for (const LdsGroup& group : faulty_groups(all, conflicts, cycles_and_ideal)) {
    if (cured.size() == most_pieces_of_a_kind) break;
    if (!is_worth_curing(s, group, cycles)) continue;
    Advice advice = about_conflict(s, group, cures);
    if (advice.change.lds_row_bytes)
      cured.push_back(std::move(advice));
    else if (cured.empty() && others.empty())
      others.push_back(std::move(advice));
  }
  std::ranges::move(others, std::back_inserter(pieces));
  std::ranges::move(cured, std::back_inserter(pieces));
}

}  // namespace gfxocc::advising
