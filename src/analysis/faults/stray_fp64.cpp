// Floats that pass through double precision and come back, in a kernel that has no doubles in
// memory. A sum that is kept as a double from trip to trip is meant to be one, and is left alone.
#include <llvm/ADT/STLExtras.h>

#include "analysis/faults/rules.hpp"

namespace gfxocc::machine {
namespace {

bool hands_doubles_on(const Chains& chains, Node node) {
  return chains.is_copy(node) || chains.meaning(node).action == Action::select;
}

Nodes writers_of_doubles(const Chains& chains, Node node) {
  Nodes found;
  const Operation& operation = *chains.operation(node);
  for (const RegisterRange& range : operation.reads)
    if (chains.floats(node).reads_double && range.count >= 2)
      found.append(chains.writers(node, range));
  return found;
}

/// Whether it is the way by which a lane's doubles could come or go.
bool moves_doubles(const Chains& chains, Node node) {
  const Operation* operation = chains.operation(node);
  return operation != nullptr && operation->memory && operation->unit() != ExecutionUnit::smem &&
         operation->memory->width * operation->memory->addresses >= 8;
}

/// What the double-precision code of a function does.
struct Doubles {
  Nodes nodes;  ///< With the conversions.
  bool are_meant = false;
};

bool keeps_a_sum(const Chains& chains, const LoopTree& tree, const Nodes& joins) {
  Nodes carried;
  for (const Node join : joins) {
    const BlockIndex block = chains.block_of(join);
    const std::optional<LoopIndex> loop = tree.innermost[block];
    if (!loop || tree.loops[*loop].header != block) continue;
    for (const Node writer : chains.writers(join))
      if (writer != chains.entry() && is_inside(tree, chains.block_of(writer), *loop))
        carried.push_back(writer);
  }
  bool is_kept = false;
  chains.walk_back(carried, [&](Node node) {
    is_kept = is_kept || (chains.floats(node).writes_double && chains.floats(node).reads_double);
    return hands_doubles_on(chains, node);
  });
  return is_kept;
}

Doubles find_doubles(KernelCode& code, FunctionIndex index) {
  const Chains& chains = chains_of(code, index);
  Doubles doubles;
  Nodes sources;
  Nodes users;
  for (const Node node : chains.order()) {
    const FloatMeaning meaning = chains.floats(node);
    if (!meaning.reads_double && !meaning.writes_double) continue;
    if (code.weights(index).runs[chains.block_of(node)] == 0) continue;
    doubles.nodes.push_back(node);
    sources.append(writers_of_doubles(chains, node));
    if (meaning.writes_double) llvm::append_range(users, chains.users(node));
  }
  Nodes joins;
  chains.walk_back(sources, [&](Node node) {
    if (chains.is_join(node)) joins.push_back(node);
    doubles.are_meant = doubles.are_meant || moves_doubles(chains, node);
    return hands_doubles_on(chains, node);
  });
  chains.walk_on(users, [&](Node node) {
    // A double that is only printed is none of the kernel's results.
    doubles.are_meant = doubles.are_meant || (moves_doubles(chains, node) &&
                                              code.weights(index).runs[chains.block_of(node)] > 0);
    return hands_doubles_on(chains, node);
  });
  doubles.are_meant =
      doubles.are_meant || keeps_a_sum(chains, code.function(index).graph.loop_tree, joins);
  return doubles;
}

bool is_conversion(const Site& site) {
  return floats_of(*site.operation).reads_double != floats_of(*site.operation).writes_double &&
         site.operation->meaning().action != Action::compare;
}

}  // namespace

void advise_on_stray_fp64(const Subject& s, KernelCode& code, Pieces& pieces) {
  const Sites widenings = hot_code_where(code, [](const Operation& each) {
    return floats_of(each).step == FloatStep::float_to_double;
  });
  Sites all;
  for (const std::span<const Site> part : by_function(widenings)) {
    const Doubles doubles = find_doubles(code, part.front().function);
    if (doubles.are_meant) return;
    llvm::append_range(all, hot_sites_of(code, part.front().function, doubles.nodes));
  }
  Sites conversions;
  Sites arithmetic;
  for (const Site& site : all) (is_conversion(site) ? conversions : arithmetic).push_back(site);
  if (arithmetic.empty()) return;

  Advice advice = advice_at(s, code, AdviceCode::stray_fp64, on_busiest_line(code, arithmetic));
  advice.finding = "Floats are converted to double and computed in double precision";
  advice.evidence = {
      concat("The hot code has ",
             amount(static_cast<int>(arithmetic.size()), "double-precision instruction"), " and ",
             amount(static_cast<int>(conversions.size()), "conversion"),
             ", although the threads load and store no doubles.")};
  name_other_lines(code, arithmetic, advice);
  weigh_remedy(code,
               {.removed = instructions_of(code, conversions),
                .simplified = instructions_of(code, arithmetic)},
               advice);
  std::string remedy =
      "Give each literal its f, as in 0.5f, call the float form of each math function, and convert "
      "a double argument or constant to float once. The warning -Wdouble-promotion finds the "
      "places. The results are then rounded in single precision.";
  // The flag would also change the literals of the host's code, where there is any.
  if (s.kernel.language == Language::opencl &&
      offer_flags(s, advice, {"-cl-single-precision-constant"}))
    remedy += " -cl-single-precision-constant makes floats of all the literals of the file.";
  give(s, pieces, advice,
       {.source = remedy,
        .triton = "Convert the float64 value once with .to(tl.float32). The results are then "
                  "rounded in single precision.",
        .assembly = "Use the single-precision instructions, if their rounding is good enough."});
}

}  // namespace gfxocc::machine
