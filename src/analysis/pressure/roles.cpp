// The compiler moves an accumulator from register to register and through spill slots, so it is
// known only by its dependences: in a loop, each instruction of its update lies on a cycle of them.
// A trip is read as straight code for this, in which the last write before a read is its source.
#include "analysis/pressure/roles.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"

namespace gfxocc::machine {
namespace {

using Node = std::int32_t;
constexpr Node no_node = -1;

/// Which instructions of a trip take which others' vector results. A load takes nothing.
class Dependences {
 public:
  Dependences(const FunctionLiveness& analysed, const SpillMoves& moves, const LoopBody& body)
      : last_writer_(first_sgpr + moves.slots.size(), no_node) {
    for (const BodyBlock& each : body)
      for (std::size_t at = each.block->first; at < each.block->end; ++at)
        add(at, *analysed.operations[at], moves.moves.empty() ? nullptr : moves.move_at(at));
    starts_.push_back(sources_.size());
    for (const auto& [edge, place] : from_last_trip_) sources_[edge] = last_writer_[place];
  }

  /// Tarjan's strongly connected components, without recursion.
  void mark_cycles(std::vector<bool>& is_on_cycle) const {
    constexpr Node done = INT32_MAX;
    struct Step {
      Node node;
      Node number;
      std::size_t edge;
    };
    std::vector<Node> lowest(instructions_.size(), no_node);
    std::vector<Node> open;
    std::vector<Step> path;
    const auto enter = [&](Node node) {
      lowest[node] = static_cast<Node>(open.size());
      path.push_back({node, lowest[node], starts_[node]});
      open.push_back(node);
    };
    // Every cycle passes from one trip to the next.
    for (const auto& [edge, place] : from_last_trip_) {
      if (sources_[edge] != no_node && lowest[sources_[edge]] == no_node) enter(sources_[edge]);
      while (!path.empty()) {
        Step& step = path.back();
        if (step.edge < starts_[step.node + 1]) {
          const Node source = sources_[step.edge];
          if (source != no_node && lowest[source] == no_node) {
            enter(source);
            continue;
          }
          if (source == step.node) is_on_cycle[instructions_[source]] = true;
          if (source != no_node) lowest[step.node] = std::min(lowest[step.node], lowest[source]);
          ++step.edge;
          continue;
        }
        if (lowest[step.node] == step.number) {
          for (const Node member : llvm::drop_begin(open, step.number)) {
            lowest[member] = done;
            if (open.back() != step.node) is_on_cycle[instructions_[member]] = true;
          }
          open.resize(step.number);
        }
        path.pop_back();
      }
    }
  }

 private:
  void add(std::size_t instruction, const Operation& operation, const SpillMove* move) {
    const bool has_slots = move != nullptr && move->kind == SpillKind::scratch;
    if (!has_slots && !operation.result().is_vector() && operation.writes.size() < 2) return;
    const auto node = static_cast<Node>(instructions_.size());
    instructions_.push_back(instruction);
    starts_.push_back(sources_.size());
    const int slot = has_slots ? first_sgpr + move->first_slot : 0;
    if (has_slots && !move->is_store)
      read(slot, move->registers.count);
    else if (has_slots || !operation.memory)
      for (const RegisterRange& range : operation.reads)
        if (range.is_vector()) read(range.first, range.count);
    if (has_slots && move->is_store)
      std::fill_n(last_writer_.begin() + slot, move->registers.count, node);
    for (const RegisterRange& range : operation.writes)
      if (range.is_vector()) std::fill_n(last_writer_.begin() + range.first, range.count, node);
  }

  void read(int first, int count) {
    for (int place = first; place < first + count; ++place) {
      const Node writer = last_writer_[place];
      if (writer == no_node)
        from_last_trip_.emplace_back(sources_.size(), place);
      else if (place != first && sources_.back() == writer)
        continue;
      sources_.push_back(writer);
    }
  }

  std::vector<Node> last_writer_;  ///< By vector register, and then by spill slot.
  std::vector<std::size_t> instructions_;
  std::vector<std::size_t> starts_;  ///< By node, its first entry of `sources_`.
  std::vector<Node> sources_;
  std::vector<std::pair<std::size_t, int>> from_last_trip_;
};

bool sets_a_constant(const Operation& operation) {
  const auto& [first, second] = operation.opcode->meanings;
  const bool is_move =
      operation.kind() == OpcodeClass::vector_move || operation.kind() == OpcodeClass::write_agpr ||
      (second && first.formula == Formula::move && second->formula == Formula::move);
  return is_move && operation.reads.empty() && operation.source(0).is_number();
}

}  // namespace

Roles::Roles(const FunctionLiveness& analysed, const SpillMoves& moves,
             const std::vector<LoopBody>& bodies, std::size_t instruction)
    : analysed_(analysed),
      moves_(moves),
      bodies_(bodies),
      loop_(analysed.function.graph.loop_tree
                .innermost[analysed.function.graph.block_of(instruction)]),
      is_searched_(bodies.size()),
      is_update_(analysed.operations.size()) {}

bool Roles::is_update(std::size_t instruction) {
  const FlowGraph& graph = analysed_.function.graph;
  auto loop = graph.loop_tree.innermost[graph.block_of(instruction)];
  for (int level = 0; loop && !is_update_[instruction] && level < budget::loop_depth; ++level) {
    if (!is_searched_[*loop])
      Dependences(analysed_, moves_, bodies_[*loop]).mark_cycles(is_update_);
    is_searched_[*loop] = true;
    loop = graph.loop_tree.loops[*loop].parent;
  }
  return is_update_[instruction];
}

RegisterRole Roles::role_of(const LiveValue& value) {
  if (value.is_address) return RegisterRole::address;
  if (!value.writer) return loop_ ? RegisterRole::loop_invariant : RegisterRole::other;
  // A reload stands for what was last stored to its slot.
  const SpillMove* move = moves_.move_at(*value.origin);
  const std::size_t origin = move != nullptr && !move->is_store ? move->origin : *value.origin;
  const Operation& source = *analysed_.operations[origin];
  const bool is_spill = moves_.move_at(origin) != nullptr;
  const bool is_loaded = source.memory && !is_spill;
  const bool is_constant = sets_a_constant(source);
  if (source.unit() == ExecutionUnit::matrix) return RegisterRole::accumulator;
  const auto updates = [&](std::size_t at) {
    return (!analysed_.operations[at]->memory || moves_.move_at(at)) && is_update(at);
  };
  if (updates(*value.writer) || updates(origin)) return RegisterRole::accumulator;
  if (is_constant) return RegisterRole::constant;
  const FlowGraph& graph = analysed_.function.graph;
  const bool is_from_outside = loop_ && !is_inside(graph.loop_tree, graph.block_of(origin), *loop_);
  if (is_loaded && !(is_from_outside && value.is_read_in_loop)) return RegisterRole::loaded;
  return is_from_outside ? RegisterRole::loop_invariant : RegisterRole::other;
}

}  // namespace gfxocc::machine
