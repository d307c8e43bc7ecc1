#include "analysis/pressure/uses.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"
#include "flow/dataflow.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

/// The values that some registers hold after an instruction.
struct Start {
  std::size_t instruction = 0;
  RegisterRange registers;
};

void add_uses(Uses& uses, const Uses& more) {
  uses.is_address = uses.is_address || more.is_address;
  uses.is_read_in_loop = uses.is_read_in_loop || more.is_read_in_loop;
  if (more.last && (!uses.last || std::pair(-more.shared_loops, more.last) >
                                      std::pair(-uses.shared_loops, uses.last)))
    std::tie(uses.last, uses.shared_loops) = std::pair(more.last, more.shared_loops);
}

class UseSearch {
 public:
  /// Only registers below `end` are sought.
  UseSearch(const FunctionLiveness& analysed, Roles& roles, int end)
      : analysed_(analysed),
        graph_(analysed.function.graph),
        roles_(roles),
        peak_block_(graph_.block_of(analysed.peak_at)),
        offered_(graph_.blocks.size()),
        waiting_(graph_.blocks.size()),
        uses_(end) {}

  void start_at_peak(const RegisterSet& held, const RegisterSet& results) {
    RegisterSet sought = held - results;
    step(analysed_.peak_at, peak_block_, sought);
    search(peak_block_, analysed_.peak_at + 1, sought | results);
  }

  /// `starts` are in layout order.
  void start_at(std::span<const Start> starts) {
    while (!starts.empty()) {
      const BlockIndex block = graph_.block_of(starts.front().instruction);
      RegisterSet sought;
      std::size_t at = starts.front().instruction;
      for (; !starts.empty() && starts.front().instruction < graph_.blocks[block].end;
           starts = starts.subspan(1)) {
        for (; at <= starts.front().instruction; ++at) step(at, block, sought);
        sought.add(starts.front().registers);
      }
      search(block, at, sought);
    }
  }

  std::vector<Uses> finish() && {
    // Registers go on only to where they are new.
    solve(graph_, Direction::forward, start_, [&](BlockIndex block, Revisit revisit) {
      search(block, graph_.blocks[block].first, std::exchange(waiting_[block], {}), revisit);
    });
    return std::move(uses_);
  }

 private:
  void search(BlockIndex index, std::size_t from, const RegisterSet& sought) {
    search(index, from, sought, [&](BlockIndex next) { start_.push_back(next); });
  }

  void search(BlockIndex index, std::size_t from, RegisterSet sought, Revisit revisit) {
    const Block& block = graph_.blocks[index];
    for (std::size_t at = from; at < block.end; ++at) step(at, index, sought);
    for (const Edge& edge : block.successors) {
      const RegisterSet fresh = (sought & analysed_.liveness->live_at(edge.to)) - offered_[edge.to];
      if (fresh.empty()) continue;
      offered_[edge.to] |= fresh;
      waiting_[edge.to] |= fresh;
      revisit(edge.to);
    }
  }

  void step(std::size_t at, BlockIndex block, RegisterSet& sought) {
    const Operation& operation = *analysed_.operations[at];
    const auto is_sought = [&](const RegisterRange& range, int each) {
      return (sought.halves_of(each) & range.halves) != 0;
    };
    for (const RegisterRange& range : operation.reads)
      for (int each = range.first; range.is_vector() && each < range.end(); ++each)
        if (is_sought(range, each)) note_use(at, block, each);
    if (operation.keeps_old_value) return;
    for (const RegisterRange& range : operation.writes)
      if (range.is_vector() && sought.overlaps(range) && !carries_on(at, block))
        sought.remove(range);
  }

  bool carries_on(std::size_t at, BlockIndex block) {
    const Operation& operation = *analysed_.operations[at];
    if (operation.unit() == ExecutionUnit::matrix)
      return llvm::any_of(operation.reads, [&](const RegisterRange& range) {
        return range.first == operation.result().first;
      });
    return graph_.blocks[block].loop_depth > 0 && !operation.memory && roles_.is_update(at);
  }

  void note_use(std::size_t at, BlockIndex block, int held) {
    if (block != last_block_)
      std::tie(last_block_, shared_) = std::pair(block, shared_loops(block));
    Uses use{at, shared_, false, shared_ == graph_.blocks[peak_block_].loop_depth};
    const Operation& operation = *analysed_.operations[at];
    if (operation.memory && operation.memory->has_vector_address()) {
      const RegisterRange address = operation.operand(operation.memory->vector_address).registers;
      use.is_address = address.first <= held && held < address.end();
    }
    add_uses(uses_[held], use);
  }

  [[nodiscard]] int shared_loops(BlockIndex block) const {
    const LoopTree& tree = graph_.loop_tree;
    std::array loops{tree.innermost[block], tree.innermost[peak_block_]};
    for (int level = 0; loops[0] && loops[1] && level < 2 * budget::loop_depth; ++level) {
      if (loops[0] == loops[1]) return tree.loops[*loops[0]].depth;
      auto& deeper = loops[tree.loops[*loops[0]].depth > tree.loops[*loops[1]].depth ? 0 : 1];
      deeper = tree.loops[*deeper].parent;
    }
    return 0;
  }

  const FunctionLiveness& analysed_;
  const FlowGraph& graph_;
  Roles& roles_;
  BlockIndex peak_block_;
  std::vector<RegisterSet> offered_;  ///< By block, all that has been sought from its start.
  std::vector<RegisterSet> waiting_;
  BlockList start_;
  std::optional<BlockIndex> last_block_;
  int shared_ = 0;  ///< Of `last_block_`.
  std::vector<Uses> uses_;
};

/// The register that a value went on in, if its last use is a copy.
std::optional<int> copied_to(const FunctionLiveness& analysed, const Uses& uses, int held) {
  if (!uses.last) return std::nullopt;
  const Operation& operation = *analysed.operations[*uses.last];
  const int written = operation.result().first + held - operation.source(0).registers.first;
  const bool is_copy = operation.result().is_vector() &&
                       source_of_copy(operation, written) == held &&
                       written >= operation.result().first && written < operation.result().end();
  return is_copy ? std::optional(written) : std::nullopt;
}

/// Values that are copied to one register share what is found of it. A loop may hand a value round
/// its registers for ever, so a copy that is among those `followed` ends a chain.
void follow_copies(KernelCode& code, const FunctionLiveness& analysed, Roles& roles,
                   std::vector<Uses>& uses, int copies,
                   llvm::DenseSet<std::pair<std::size_t, int>>& followed) {
  std::vector<Start> starts;
  std::vector<std::pair<int, int>> moves;
  int end = 0;
  for (int held = 0; held < std::ssize(uses); ++held) {
    if (const auto written = copied_to(analysed, uses[held], held);
        written && followed.insert({*uses[held].last, held}).second) {
      starts.push_back({*uses[held].last, range_of(*written)});
      moves.emplace_back(held, *written);
      end = std::max(end, *written + 1);
    }
  }
  if (starts.empty()) return;
  if (copies == budget::copies) return note_long_chain_of_copies(code);
  std::ranges::sort(starts, {}, &Start::instruction);
  UseSearch search(analysed, roles, end);
  search.start_at(starts);
  std::vector<Uses> later = std::move(search).finish();
  follow_copies(code, analysed, roles, later, copies + 1, followed);
  for (const auto& [held, written] : moves) {
    if (later[written].last) uses[held].last.reset();
    add_uses(uses[held], later[written]);
  }
}

}  // namespace

void note_long_chain_of_copies(KernelCode& code) {
  code.note(NoteCode::budget_reached,
            formatted("A value at the peak goes through more than {} copies, so its line, role or "
                      "last use may be that of a copy.",
                      budget::copies));
}

std::optional<int> source_of_copy(const Operation& operation, int written) {
  const bool is_copy = operation.kind() == OpcodeClass::vector_move ||
                       operation.kind() == OpcodeClass::read_agpr ||
                       operation.kind() == OpcodeClass::write_agpr;
  const RegisterRange source = operation.source(0).registers;
  if (!is_copy || !source.is_vector() || source.count != operation.result().count)
    return std::nullopt;
  return source.first + written - operation.result().first;
}

std::vector<Uses> find_uses(KernelCode& code, const FunctionLiveness& analysed, Roles& roles,
                            const RegisterSet& held, const RegisterSet& results) {
  UseSearch search(analysed, roles, held.vector_end());
  search.start_at_peak(held, results);
  std::vector<Uses> uses = std::move(search).finish();
  llvm::DenseSet<std::pair<std::size_t, int>> followed;
  follow_copies(code, analysed, roles, uses, 0, followed);
  return uses;
}

}  // namespace gfxocc::machine
