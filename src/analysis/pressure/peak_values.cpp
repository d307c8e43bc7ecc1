#include "analysis/pressure/peak_values.hpp"

#include <llvm/ADT/STLExtras.h>

#include "analysis/pressure/roles.hpp"
#include "analysis/pressure/uses.hpp"
#include "flow/budgets.hpp"

namespace gfxocc::machine {
namespace {

/// A copy without a line of its own is the compiler's, and says nothing of where a value is from.
std::size_t behind_copies(KernelCode& code, const FunctionLiveness& analysed, std::size_t writer,
                          int held) {
  llvm::SmallVector<std::size_t, budget::copies> chain;
  while (code.lines(analysed.index).inherits_its_line(writer) &&
         !llvm::is_contained(chain, writer)) {
    const auto source = source_of_copy(*analysed.function.instructions[writer].operation, held);
    if (!source) break;
    const auto earlier = find_writers(analysed.operations, analysed.function.graph,
                                      analysed.function.graph.block_of(writer), writer,
                                      RegisterSet::range(*source, *source + 1))[*source];
    if (!earlier) break;
    if (chain.size() == budget::copies) {
      note_long_chain_of_copies(code);
      break;
    }
    chain.push_back(writer);
    writer = *earlier;
    held = *source;
  }
  return writer;
}

/// The registers that are live at the peak of one function: the kernel, or one that it calls.
class PeakValues {
 public:
  PeakValues(KernelCode& code, const FunctionLiveness& analysed, const RegisterSet& held,
             int call_depth)
      : code_(code),
        analysed_(analysed),
        call_depth_(call_depth),
        roles_(analysed, code.ask<find_spill_moves>(analysed.index),
               code.weights(analysed.index).bodies, analysed.peak_at),
        writers_(find_writers(analysed.operations, analysed.function.graph,
                              analysed.function.graph.block_of(analysed.peak_at), analysed.peak_at,
                              held)) {
    const RegisterSet results = analysed.results_at(analysed.peak_at) & held;
    for (int each = 0; each < std::ssize(writers_); ++each)
      if (results.has(each)) writers_[each] = analysed.peak_at;
    uses_ = find_uses(code, analysed, roles_, held - all_sgprs, results);
  }

  [[nodiscard]] bool is_written(int held) const { return writers_[held].has_value(); }

  ReachingDefinition definition_of(int held) {
    ReachingDefinition definition{.registers = 1};
    std::optional<std::size_t> writer = writers_[held];
    if (writer) {
      writer = behind_copies(code_, analysed_, *writer, held);
      const ProgramPoint& point = point_at(*writer);
      const Block& block = analysed_.function.graph.blocks[point.block];
      definition = {point.position, point.address,
                    analysed_.function.instructions[block.first].address, 1};
    }
    const Uses& uses = uses_[held];
    definition.role =
        roles_.role_of({writers_[held], writer, uses.is_address, uses.is_read_in_loop});
    if (uses.last)
      definition.last_use = {point_at(*uses.last),
                             -(call_depth_ * (budget::loop_depth + 1)) - uses.shared_loops};
    return definition;
  }

 private:
  [[nodiscard]] const ProgramPoint& point_at(std::size_t instruction) const {
    return code_.point_at(instruction, analysed_.index);
  }

  KernelCode& code_;
  const FunctionLiveness& analysed_;
  int call_depth_;
  Roles roles_;
  std::vector<std::optional<std::size_t>> writers_;
  std::vector<Uses> uses_;
};

}  // namespace

void explain_peak(KernelCode& code, PressureTable& table) {
  const FunctionLiveness& kernel = liveness_of(code);
  table.scopes = code.lines().scopes_of(kernel.peak_at);
  std::vector<const FunctionLiveness*> chain{&kernel};
  while (const FunctionLiveness* inner = chain.back()->callee_at_peak()) chain.push_back(inner);
  // What a callee holds and did not write is its caller's to explain.
  RegisterSet explained;
  for (int depth = static_cast<int>(chain.size()); depth-- > 0;) {
    const FunctionLiveness& function = *chain[depth];
    if (depth > 0)
      llvm::append_range(table.callee_scopes,
                         code.lines(function.index).scopes_of(function.peak_at));
    const RegisterSet held = function.fullest - explained;
    PeakValues values(code, function, held, depth);
    for (int each = 0, end = held.vector_end(); each < end; ++each) {
      if (!held.has(each) || (depth > 0 && !values.is_written(each))) continue;
      table.definitions.push_back(values.definition_of(each));
      explained.add(range_of(each));
    }
  }
}

}  // namespace gfxocc::machine
