// Spills: first lift what caps the registers, and only if nothing can, keep fewer values live.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"
#include "advise/spilling.hpp"
#include "advise/trials.hpp"

namespace gfxocc::advising {
namespace {

/// So few outside a kernel's loops are a fair price for whatever they bought.
constexpr int most_idle_spills = 8;

/// The demand is an estimate, and a cap just above it often still spills.
int with_margin(int demand) { return demand + demand / 8; }

/// Without the code, every spilled register may be live at once.
int room_needed(const Subject& s, const Spilling& spilling) {
  if (spilling.demand) return with_margin(*spilling.demand);
  const int spilled = spilling.only_in_callees
                          ? s.kernel.callee_vgpr_spills.value_or(spilling.count)
                          : spilling.count;
  return s.usage.total_vgprs + std::min(spilled, s.unit.max_vgprs);
}

/// The least that must give way: the minimum of waves first, since no launch depends on it.
std::optional<SourceChange> way_to_more_registers(const Subject& s, const Spilling& spilling) {
  if (!spilling.cap || !spilling.is_for_want_of_registers || !s.has_compiler()) return std::nullopt;
  const bool has_minimum = spilling.cap->set_by == RegisterCap::Cause::waves_per_eu ||
                           s.kernel.min_waves_per_eu >= spilling.cap->waves;
  if (std::optional<SourceChange> common = relief_for_all(s, spilling)) {
    if (!has_minimum && s.kernel.language == Language::hip) common->min_waves_per_eu.reset();
    return common;
  }
  const int needed = room_needed(s, spilling);
  SourceChange change;
  int bound = s.kernel.declared_workgroup_size->max;
  for (const int lower : lower_bounds(s))
    if (vgprs_allowed(s, bound) < needed) change.max_workgroup_size = bound = lower;

  int waves = 1;
  if (has_minimum) {
    waves = std::clamp(s.waves_by_lds(), 1, std::max(spilling.cap->waves - 1, 1));
    while (waves > 1 && (vgprs_allowed(s, bound, waves) < needed ||
                         vgprs_allowed(s, bound, waves) == vgprs_allowed(s, bound)))
      --waves;
    change.min_waves_per_eu = waves;
  }
  if (vgprs_allowed(s, bound, waves) <= spilling.cap->total_vgprs) return std::nullopt;
  return change;
}

std::string remedy_for(const Subject& s, const SourceChange& change) {
  std::vector<std::string> steps;
  const std::string_view threads = dialect_of(s.kernel).threads;
  if (const auto waves = change.min_waves_per_eu)
    steps.push_back(*waves == 1
                        ? "Ask for no minimum of waves per SIMD, so that the compiler may use more "
                          "registers."
                        : concat("Lower the minimum of waves per SIMD to ", *waves,
                                 ", so that the compiler may use more registers."));
  if (const auto bound = change.max_workgroup_size)
    steps.push_back(concat("Declare that no workgroup has more than ", *bound, " ", threads,
                           ", which leaves each of them more registers.",
                           s.size_is_known()
                               ? ""
                               : " A larger launch would then fail. The launch size is unknown "
                                 "here, so check it, or give it with --wg."));
  return joined(steps, " ");
}

Advice about_spills(const Subject& s, const Spilling& spilling, AdviceCode code) {
  Advice advice = s.about_kernel(code, Basis::estimated);
  advice.finding = spilling.finding;
  advice.evidence = spilling.evidence;
  s.weigh(advice, Fault::scratch, spilling.runs, spilling.count);
  if (!spilling.to_scratch) advice.urgency = Urgency::outside_loops;
  return advice;
}

Advice lifting_the_cap(const Subject& s, const Spilling& spilling, const SourceChange& change) {
  const bool by_waves = spilling.cap && spilling.cap->set_by == RegisterCap::Cause::waves_per_eu;
  Advice advice =
      about_spills(s, spilling,
                   change.max_workgroup_size && !by_waves ? AdviceCode::lower_workgroup_bound
                                                          : AdviceCode::relax_waves_per_eu);
  advice.change = change;
  advice.remedy = remedy_for(s, change);
  advice.edit = spelling_of(s, change);
  if (by_waves && s.waves_by_lds() < spilling.cap->waves)
    advice.evidence.push_back(
        concat("Its ", s.usage.lds_bytes, " bytes of LDS leave room for only ",
               amount(s.waves_by_lds(), "wave"), " per SIMD anyway, so the spills buy nothing."));
  return advice;
}

void estimate_outcome(const Subject& s, const Spilling& spilling, Advice& advice) {
  const int bound =
      advice.change.max_workgroup_size.value_or(s.kernel.declared_workgroup_size->max);
  const int cap = vgprs_allowed(s, bound, advice.change.min_waves_per_eu.value_or(1));
  const int needed = spilling.demand.value_or(room_needed(s, spilling));
  Usage after = s.with_vgprs(std::min(needed, cap));
  if (!s.size_is_known()) after.workgroup_size = std::min(after.workgroup_size, bound);
  advice.gives.waves_per_simd = s.waves_with(after);

  std::string registers = concat("room for ", cap, " VGPRs");
  if (spilling.demand) {
    advice.gives.total_vgprs = after.total_vgprs;
    if (needed <= cap) advice.gives.loop_spills = 0;
    // Beyond this many, values wait in AGPRs, which the compiler counts as spills.
    if (needed <= std::min(cap, max_registers_per_kind)) advice.gives.vgpr_spills = 0;
    registers = needed <= cap ? concat("about ", needed, " VGPRs and no spills to scratch")
                              : concat(cap, " VGPRs and fewer spills");
  }
  advice.outcome = concat(registers, ", with ", against_now(s, advice.gives.waves_per_simd));
}

std::string_view way_to_fewer_values(std::optional<RegisterRole> mostly) {
  switch (mostly.value_or(RegisterRole::other)) {
    case RegisterRole::accumulator:
      return "most of them are running sums, so give each thread a smaller tile";
    case RegisterRole::loaded:
      return "most of them are loaded ahead of their use, so unroll less or load in smaller "
             "batches";
    case RegisterRole::address:
      return "most of them are addresses, so unroll less or index from one pointer";
    case RegisterRole::loop_invariant:
    case RegisterRole::constant:
      return "most of them never change in the loop, so load or compute them where they are used";
    case RegisterRole::other:
      break;
  }
  return "unroll less, or give each thread less to do. `gfxocc pressure` shows which lines hold "
         "the registers";
}

Advice by_hand(const Subject& s, const Spilling& spilling) {
  const bool is_for_calls = !spilling.is_for_want_of_registers && s.code.calling() != Calling::none;
  const AdviceCode code = spilling.runs > 1 ? AdviceCode::spills_in_loop : AdviceCode::spills;
  Advice advice = about_spills(s, spilling, is_for_calls ? AdviceCode::callee : code);
  if (spilling.address) {
    advice.location = spilling.location;
    advice.address = spilling.address;
  }
  if (is_for_calls) {
    advice.remedy = concat(
        "These spills save and restore registers around a function call. Have the function "
        "inlined, with ",
        dialect_of(s.kernel).inlining, ".");
    advice.outcome = "no such spills, though the kernel may then need more registers";
  } else if (!spilling.is_for_want_of_registers) {
    advice.remedy =
        "The kernel spills although it has registers to spare, as unoptimised builds do. Check "
        "that it is built with -O3.";
  } else {
    const int cap = spilling.cap ? spilling.cap->total_vgprs : s.usage.total_vgprs;
    advice.remedy =
        concat("Keep ", spilling.demand > cap ? concat("about ", *spilling.demand - cap, " ") : "",
               "fewer values in use at once: ", way_to_fewer_values(spilling.mostly), ".");
    if (!spilling.cap && s.has_compiler())
      advice.remedy +=
          " A launch bound or a minimum of waves may be the real cause, which this input does not "
          "show; pass the code object to find out.";
    advice.gives = {.waves_per_simd = s.waves_with(s.usage), .vgpr_spills = 0, .loop_spills = 0};
    advice.outcome = concat("no spills, with ", against_now(s, advice.gives.waves_per_simd));
  }
  return advice;
}

void advise_from_trials(const Subject& s, const Spilling& spilling, Pieces& pieces) {
  const Trial* setting = best_against_spills(s, Lever::source);
  const Trial* strategy = best_against_spills(s, Lever::scheduler);
  if (setting != nullptr)
    take_outcome(s, *setting,
                 pieces.emplace_back(lifting_the_cap(s, spilling, least_change(s, *setting))));
  // It acts on the whole file, so it is offered only where it does better.
  if (strategy != nullptr && (setting == nullptr || is_better(*strategy, *setting))) {
    Advice& advice = pieces.emplace_back(about_spills(s, spilling, AdviceCode::sched_strategy));
    take_strategy(s, *strategy, advice);
  }
  if (setting == nullptr && strategy == nullptr && spilling.to_scratch)
    pieces.emplace_back(by_hand(s, spilling))
        .evidence.push_back(concat("The kernel was rebuilt with ",
                                   amount(static_cast<int>(s.trials.size()), "other setting"),
                                   ", and none of them helps."));
}

}  // namespace

void advise_on_spills(const Subject& s, Pieces& pieces) {
  const std::optional<Spilling> spilling = spilling_of(s);
  if (!spilling) return;
  const std::size_t first = pieces.size();
  if (!s.trials.empty())
    advise_from_trials(s, *spilling, pieces);
  else if (const std::optional<SourceChange> change = way_to_more_registers(s, *spilling))
    estimate_outcome(s, *spilling, pieces.emplace_back(lifting_the_cap(s, *spilling, *change)));
  else if (spilling->to_scratch)
    pieces.push_back(by_hand(s, *spilling));

  const bool is_slight = (!s.is_hot(spilling->runs) && spilling->count <= most_idle_spills) ||
                         (!spilling->to_scratch && spilling->runs <= 1);
  // The waves that a cure may cost are its price, and are not set against what it could save.
  for (Advice& advice : std::span(pieces).subspan(first)) {
    if (is_slight && s.reach == Reach::worthwhile)
      make_minor(advice);
    else
      s.rate(advice, {.has_no_spills = true});
  }
}

}  // namespace gfxocc::advising
