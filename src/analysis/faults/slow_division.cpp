// The hardware has no division, only an approximate reciprocal of a float. So a division is a
// sequence, which is found from the one instruction that gives it away:
//
//     of floats      v_div_scale, v_rcp, a few FMAs, v_div_fmas and v_div_fixup; from the last back
//     of integers    v_cvt_f32_u32, v_rcp, v_cvt_u32_f32, multiplications, and two corrections that
//                    each end in a select; from the reciprocal on
//
// The reciprocal of a divisor that does not change may stand before the loop. Only the hot part of
// a sequence counts.
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "analysis/faults/bandwidth.hpp"
#include "analysis/faults/divisors.hpp"
#include "analysis/faults/library_function.hpp"

namespace gfxocc::machine {
namespace {

// The longest ways through the sequences of LLVM 14 to 22, with a little room.
constexpr int steps_of_float_division = 12;
constexpr int steps_around_reciprocal = 5;
constexpr int corrections = 2;

struct Divisions {
  Sites places;  ///< An instruction of each.
  Sites sequences;
  bool are_all_by_invariants = true;  ///< Of floats.
  double wide_runs = 0;               ///< Of the busiest division of 64-bit integers.
  bool has_several_integers =
      false;  ///< That one thread does, and not each in a branch of its own.
};

/// Whether float arithmetic leads from a node to one that passes `test` within a few steps.
bool leads_to(const Chains& chains, Node node, bool goes_back, Chains::Visit test,
              int steps = steps_around_reciprocal) {
  const Nodes next =
      goes_back ? chains.writers(node)
                : Nodes(llvm::ArrayRef(chains.users(node).data(), chains.users(node).size()));
  return steps > 0 && llvm::any_of(next, [&](Node each) {
           const bool passes = chains.floats(each).step == FloatStep::other ||
                               chains.meaning(each).action == Action::read_first_lane ||
                               (chains.is_copy(each) && !chains.is_join(each));
           return test(each) || (passes && leads_to(chains, each, goes_back, test, steps - 1));
         });
}

bool multiplies_integers(const Meaning& meaning) {
  using enum Formula;
  return meaning.action == Action::wide_multiply_add || meaning.action == Action::wide_multiply ||
         (meaning.formula >= multiply && meaning.formula <= multiply_add_24);
}

bool multiplies_into_upper_word(const Meaning& meaning) {
  return meaning.formula == Formula::multiply_high || meaning.action == Action::wide_multiply_add;
}

/// The nodes from the reciprocal of an integer up to the second correction. Other arithmetic takes
/// up the quotient, so only what leads to a correction is kept.
Nodes integer_sequence_from(const Chains& chains, const Nodes& reciprocals) {
  // By node, how many selects lie between it and a reciprocal.
  llvm::DenseMap<Node, int> selects_before;
  for (const Node node : reciprocals) selects_before[node] = 0;
  Nodes selects;
  for (const Node node : chains.order()) {
    const Operation* operation = chains.operation(node);
    if (operation != nullptr && (operation->memory || operation->flow != Flow::next)) continue;
    const Meaning& meaning = chains.meaning(node);
    std::optional<int> before;
    for (const Chains::Input& input : chains.inputs(node))
      if (const auto found = selects_before.find(input.writer); found != selects_before.end())
        before = std::min(before.value_or(corrections), found->second);
    if (!before || *before >= corrections || (*before > 0 && multiplies_integers(meaning)))
      continue;
    const bool is_select = meaning.action == Action::select;
    selects_before.try_emplace(node, *before + (is_select ? 1 : 0));
    if (is_select) selects.push_back(node);
  }
  Nodes sequence;
  chains.walk_back(selects, [&](Node node) {
    if (selects_before.contains(node)) sequence.push_back(node);
    return selects_before.contains(node);
  });
  return sequence;
}

bool is_reciprocal_of_an_integer(const Chains& chains, Node node) {
  const auto converts_a_variable = [&](Node each) {
    return chains.floats(each).step == FloatStep::from_integer && !chains.inputs(each).empty();
  };
  // The reciprocal is scaled by a power of two, and becomes an integer again. That tells it from a
  // division of floats that were integers.
  const auto feeds_a_multiplication = [&](Node each) {
    return chains.floats(each).step == FloatStep::to_integer &&
           leads_to(chains, each, false, [&](Node user) {
             return chains.is_join(user) || multiplies_into_upper_word(chains.meaning(user));
           });
  };
  return chains.floats(node).step == FloatStep::reciprocal &&
         leads_to(chains, node, true, converts_a_variable) &&
         leads_to(chains, node, false, feeds_a_multiplication);
}

bool is_place_of_division(const Site& site) {
  return multiplies_into_upper_word(site.operation->meaning());
}

void add_integer_divisions(KernelCode& code, FunctionIndex index, Divisions& divisions) {
  const auto has_reciprocal = [](const Instruction& each) {
    return floats_of(*each.operation).step == FloatStep::reciprocal;
  };
  if (llvm::none_of(code.function(index).instructions, has_reciprocal)) return;
  const Chains& chains = chains_of(code, index);
  Nodes reciprocals;
  Nodes wide;
  llvm::SmallDenseSet<BlockIndex> blocks;
  for (const Node node : chains.order()) {
    // Nothing is cheaper than a division by a value that the kernel works out as it goes.
    if (!is_reciprocal_of_an_integer(chains, node) || !is_known_to_the_host(code, index, node))
      continue;
    reciprocals.push_back(node);
    // The two words of a 64-bit divisor are converted one by one. Such a division has branches of
    // its own, one of which has a division of 32 bits for small operands.
    if (chains.floats(chains.writers(node).front()).step == FloatStep::other) wide.push_back(node);
    if (!blocks.insert(chains.block_of(node)).second || wide.size() > 1)
      divisions.has_several_integers = true;
  }
  if (reciprocals.empty()) return;
  for (const Site& site : hot_sites_of(code, index, integer_sequence_from(chains, reciprocals))) {
    divisions.sequences.push_back(site);
    if (is_place_of_division(site)) divisions.places.push_back(site);
  }
  if (wide.empty()) return;
  for (const Site& site : hot_sites_of(code, index, integer_sequence_from(chains, wide)))
    if (is_place_of_division(site)) divisions.wide_runs = std::max(divisions.wide_runs, site.runs);
}

void add_float_division(KernelCode& code, const Site& end, Divisions& divisions) {
  const Chains& chains = chains_of(code, end.function);
  Nodes sequence{end.at};
  chains.walk_back(chains.writers(end.at, end.operation->source(0).registers), [&](Node node) {
    const FloatStep step = chains.floats(node).step;
    if (step == FloatStep::none || std::ssize(sequence) > steps_of_float_division) return false;
    sequence.push_back(node);
    return step != FloatStep::division_start;
  });
  const std::optional<LoopIndex> loop = loop_of(code, end);
  const bool is_by_invariant =
      loop && is_invariant(code, end.function,
                           chains.writers(end.at, end.operation->source(1).registers), *loop);
  // An approximate division of doubles is hardly shorter.
  const bool is_double = floats_of(*end.operation).writes_double;
  if ((is_double && !is_by_invariant) || is_inside_math_function(code, end)) return;
  divisions.places.push_back(end);

  divisions.are_all_by_invariants = divisions.are_all_by_invariants && is_by_invariant;
  // A multiplication stays, and so does the reciprocal of a divisor that changes.
  llvm::erase_if(sequence, [&](Node node) {
    return node == end.at ||
           (!is_by_invariant && chains.floats(node).step == FloatStep::reciprocal);
  });
  llvm::append_range(divisions.sequences, hot_sites_of(code, end.function, sequence));
}

Advice about_divisions(const Subject& s, KernelCode& code, const Divisions& divisions) {
  Advice advice =
      advice_at(s, code, AdviceCode::slow_division, on_busiest_line(code, divisions.places));
  name_other_lines(code, divisions.places, advice);
  return advice;
}

void advise_on_integer_divisions(const Subject& s, KernelCode& code, Pieces& pieces) {
  Divisions divisions;
  for (const std::span<const Site> part : by_function(hot_code(code)))
    if (llvm::any_of(part, is_place_of_division))
      add_integer_divisions(code, part.front().function, divisions);
  const bool repeats =
      llvm::any_of(divisions.places, [](const Site& each) { return each.runs > 1; });
  // One division for each thread is the usual way to find its row, and takes little time.
  if (divisions.places.empty() || (!repeats && !divisions.has_several_integers)) return;
  Advice advice = about_divisions(s, code, divisions);
  // One of 64 bits before a loop says nothing about the divisions in it.
  const bool is_wide = divisions.wide_runs >= on_busiest_line(code, divisions.places).runs;
  advice.finding = concat("A ", is_wide ? "64-bit " : "",
                          "/ or % divides by an integer that is known only at run time");
  advice.evidence.insert(advice.evidence.begin(),
                         concat("The GPU has no instruction for that, so the hot code has about ",
                                divisions.sequences.size(), " instructions for integer division."));
  // In a loop the exact cure is worth trying even if it helps only where the data is in a cache.
  if (repeats)
    weigh_remedy(code,
                 {.removed = instructions_of(code, divisions.sequences),
                  .least_share = advising::least_share_for_rework},
                 advice);
  else
    weigh_against_bandwidth(s, code, divisions.sequences, advice);
  const std::string_view narrower = is_wide ? "Use 32-bit integers if the values fit. " : "";
  give(s, pieces, advice,
       {.source = concat(
            narrower,
            "Make the divisor a constant, for example a template parameter, or have the host work "
            "out a multiplier and a shift for it. If it is a power of two, shift and mask. If the "
            "division takes an index apart, let a grid of two or three dimensions "
            "supply the coordinates, or count them up from trip to trip."),
        .triton =
            concat(narrower, "Make the divisor a tl.constexpr, or divide once before the loop."),
        .assembly = "Have the host work out a multiplier and a shift for the divisor."});
}

void advise_on_float_divisions(const Subject& s, KernelCode& code, Pieces& pieces) {
  Divisions divisions;
  for (const Site& end : hot_code_where(code, [](const Operation& each) {
         return floats_of(each).step == FloatStep::division_end;
       }))
    add_float_division(code, end, divisions);
  if (divisions.places.empty()) return;
  Advice advice = about_divisions(s, code, divisions);
  advice.finding = divisions.are_all_by_invariants
                       ? "A loop divides by the same floating-point value in every trip"
                       : "An exactly rounded floating-point division is in the hot code";
  advice.evidence.insert(
      advice.evidence.begin(),
      concat("Exact rounding makes a division about 11 instructions long, and the hot code has ",
             amount(static_cast<int>(divisions.places.size()), "such division"), "."));
  weigh_against_bandwidth(s, code, divisions.sequences, advice);
  const std::string_view price = " The last bits of the result may change.";
  const std::string_view invert =
      "Work out 1 / divisor once before the loop, and multiply by that.";
  if (divisions.are_all_by_invariants)
    return give(s, pieces, advice,
                {concat(invert, price), concat(invert, price), concat(invert, price)});
  std::string remedy =
      concat("Write a / b of floats as ",
             s.kernel.language == Language::opencl ? "native_divide(a, b)"
                                                   : "a * __builtin_amdgcn_rcpf(b)",
             ", which takes two instructions.");
  if (offer_flags(s, advice, {"-fapprox-func"}))
    remedy +=
        " The flag -fapprox-func does that for the whole file, and also makes its math functions "
        "approximate.";
  give(s, pieces, advice,
       {.source = concat(remedy, price, " A denormal divisor counts as zero."),
        .triton = concat("Call fast_dividef(a, b) of triton.language.extra.libdevice, or invert a "
                         "shared divisor once and multiply.",
                         price),
        .assembly = concat("Multiply by the result of v_rcp_f32.", price)});
}

}  // namespace

void advise_on_divisions(const Subject& s, KernelCode& code, Pieces& pieces) {
  advise_on_integer_divisions(s, code, pieces);
  advise_on_float_divisions(s, code, pieces);
}

}  // namespace gfxocc::machine
