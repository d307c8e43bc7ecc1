#include "flow/chains.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include <numeric>

namespace gfxocc::machine {
namespace {

constexpr int scc_place = register_count;
constexpr RegisterRange scc_range = range_of(scc_place);

/// A call takes its arguments in these, and may return its results in them.
constexpr RegisterRange passed_vgprs = range_of(first_vgpr, 32);

bool is_move(const Meaning& meaning) {
  return meaning.action == Action::move || meaning.action == Action::packed_move ||
         (meaning.action == Action::formula && meaning.formula == Formula::move);
}

bool share_a_register(RegisterRange one, RegisterRange other) {
  return one.first < other.end() && other.first < one.end();
}

template <class Next>
void walk_chains(llvm::ArrayRef<Node> from, Chains::Visit visit, const Next& next) {
  llvm::SmallSetVector<Node, 16> seen(from.begin(), from.end());
  for (std::size_t at = 0; at < seen.size(); ++at)
    if (const Node node = seen[at]; visit(node))
      for (const Node each : next(node)) seen.insert(each);
}

}  // namespace

/// Takes the blocks in reverse postorder, with the writer of every register. That table is kept in
/// pages, which blocks share until they write to one.
class Chains::Builder {
 public:
  explicit Builder(Chains& chains)
      : chains_(chains),
        graph_(chains.function_->graph),
        tables_(graph_.blocks.size()),
        joins_(graph_.blocks.size()) {
    pages_.emplace_back().fill(chains.entry());
  }

  void run() {
    for (const BlockIndex index : graph_.entries) tables_[index].emplace();
    const std::vector<std::vector<int>> changing = registers_written_in_loops();
    for (const BlockIndex index : llvm::reverse(graph_.postorder)) {
      const Block& block = graph_.blocks[index];
      start(tables_[index].value_or(Table()));
      if (const auto loop = graph_.loop_tree.headed_by(index))
        for (const int place : changing[*loop]) join_in(index, place);
      llvm::append_range(chains_.order_, joins_[index]);
      for (std::size_t at = block.first; at < block.end; ++at) link(at, index);
      const Table at_end = table_;
      for (const Edge& edge : block.successors) {
        if (graph_.blocks[edge.to].postorder_place < block.postorder_place)
          pass_on(at_end, edge.to);
        else
          for (const Node join : joins_[edge.to])
            add_to_join(join, writer_in(at_end, chains_.inputs(join).front().registers.first));
      }
    }
  }

 private:
  static constexpr int page_size = 32;
  using Page = std::array<Node, page_size>;
  using Table = std::array<std::uint32_t, (scc_place / page_size) + 1>;

  [[nodiscard]] std::vector<std::vector<int>> registers_written_in_loops() const {
    const std::vector<Loop>& loops = graph_.loop_tree.loops;
    std::vector<LoopIndex> deepest_first(loops.size());
    std::iota(deepest_first.begin(), deepest_first.end(), 0);
    std::ranges::sort(deepest_first, {}, [&](LoopIndex each) { return -loops[each].depth; });
    std::vector<RegisterSet> written(loops.size());
    std::vector<std::vector<int>> places(loops.size(), {scc_place});
    for (const LoopIndex index : deepest_first) {
      for (const BlockIndex block : loops[index].blocks)
        for (const Instruction& each : chains_.function_->instructions_of(graph_.blocks[block])) {
          for (const RegisterRange& range : each.operation->writes) written[index].add(range);
          if (each.operation->flow == Flow::call) written[index].add(passed_vgprs);
        }
      if (loops[index].parent) written[*loops[index].parent] |= written[index];
      for (int place = 0; place < register_count; ++place)
        if (written[index].has(place)) places[index].push_back(place);
    }
    return places;
  }

  void start(const Table& table) {
    table_ = table;
    first_own_page_ = pages_.size();
  }

  [[nodiscard]] Node writer_in(const Table& table, int place) const {
    return pages_[table[place / page_size]][place % page_size];
  }

  void set(int place, Node writer) {
    std::uint32_t& page = table_[place / page_size];
    if (page < first_own_page_) {
      const Page copy = pages_[page];
      pages_.push_back(copy);
      page = pages_.size() - 1;
    }
    pages_[page][place % page_size] = writer;
  }

  Node add_node(BlockIndex block) {
    chains_.nodes_.push_back({.block = block});
    return chains_.size() - 1;
  }

  void read(Node node, RegisterRange range) {
    auto& inputs = chains_.nodes_[node].inputs;
    for (int place = range.first; place < range.end(); ++place) {
      const Node writer = writer_in(table_, place);
      if (place != range.first && inputs.back().writer == writer) {
        ++inputs.back().registers.count;
        continue;
      }
      inputs.push_back({writer, range_of(place)});
      chains_.nodes_[writer].users.push_back(node);
    }
  }

  void write(Node node, RegisterRange range) {
    for (int place = range.first; place < range.end(); ++place) set(place, node);
  }

  Node join_in(BlockIndex block, int place) {
    const Node old = writer_in(table_, place);
    if (chains_.is_join(old) && chains_.block_of(old) == block) return old;
    const Node join = add_node(block);
    joins_[block].push_back(join);
    read(join, range_of(place));
    set(place, join);
    return join;
  }

  void add_to_join(Node join, Node writer) {
    auto& inputs = chains_.nodes_[join].inputs;
    if (writer == join || writer == inputs.back().writer) return;
    inputs.push_back({writer, inputs.front().registers});
    chains_.nodes_[writer].users.push_back(join);
  }

  void pass_on(const Table& from, BlockIndex to) {
    start(tables_[to].value_or(from));
    for (int page = 0; page < std::ssize(from); ++page) {
      if (from[page] == table_[page]) continue;
      for (int place = page * page_size; place < (page + 1) * page_size; ++place)
        if (const Node writer = writer_in(from, place); writer != writer_in(table_, place))
          add_to_join(join_in(to, place), writer);
    }
    tables_[to] = table_;
  }

  void link(std::size_t at, BlockIndex block) {
    const Operation& operation = *chains_.function_->instructions[at].operation;
    const auto node = static_cast<Node>(at);
    chains_.nodes_[node].block = block;
    chains_.order_.push_back(node);
    if (operation.opcode->meanings.second && operation.writes.size() == 2)
      return link_halves(node, operation);
    for (const RegisterRange& range : operation.reads) read(node, range);
    for (const RegisterRange& range : operation.writes)
      if (operation.keeps_old_value) read(node, range);
    if (operation.reads_scc()) read(node, scc_range);
    if (operation.flow == Flow::call) {
      read(node, passed_vgprs);
      write(node, passed_vgprs);
    }
    for (const RegisterRange& range : operation.writes) write(node, range);
    if (operation.opcode->writes_scc) write(node, scc_range);
  }

  /// The halves of a `v_dual_*` have nothing to do with each other, so each is a node.
  void link_halves(Node first, const Operation& operation) {
    const Node second = add_node(chains_.block_of(first));
    chains_.nodes_[second].instruction = first;
    chains_.order_.push_back(second);
    const std::span sources = operation.operands.subspan(operation.result_count);
    // Of five sources, the middle one may belong to either half.
    std::size_t first_count = (sources.size() + 1) / 2;
    std::size_t second_count = first_count;
    if (is_move(chains_.meaning(first)))
      std::tie(first_count, second_count) = std::pair(1, sources.size() - 1);
    if (is_move(chains_.meaning(second)))
      std::tie(first_count, second_count) = std::pair(sources.size() - 1, 1);
    const std::array halves{std::tuple(first, operation.writes[0], sources.first(first_count)),
                            std::tuple(second, operation.writes[1], sources.last(second_count))};
    for (const auto& [node, result, own] : halves) {
      for (const Operand& source : own) read(node, source.registers);
      if (chains_.meaning(node).action == Action::select) read(node, range_of(vcc_lo));
      const auto is_result = [&](RegisterRange range) { return share_a_register(range, result); };
      const auto names_result = [&](const Operand& source) { return is_result(source.registers); };
      if (llvm::count_if(operation.reads, is_result) > llvm::count_if(sources, names_result))
        read(node, result);  // It accumulates.
    }
    for (const auto& [node, result, own] : halves) write(node, result);
  }

  Chains& chains_;
  const FlowGraph& graph_;
  std::vector<Page> pages_;
  std::vector<std::optional<Table>> tables_;  ///< By block, at its start.
  std::vector<Nodes> joins_;                  ///< By block.
  Table table_{};
  std::size_t first_own_page_ = 0;  ///< Those before it are shared with other tables.
};

Chains::Chains(const DecodedFunction& function)
    : function_(&function), nodes_(function.instructions.size() + 1) {
  for (Node node = 0; node < entry(); ++node) nodes_[node].instruction = node;
  Builder(*this).run();
}

const Operation* Chains::operation(Node node) const {
  const std::optional<std::uint32_t> at = nodes_[node].instruction;
  return at ? function_->instructions[*at].operation : nullptr;
}

const Meaning& Chains::meaning(Node node) const {
  static constexpr Meaning nothing;
  const Operation* own = operation(node);
  if (own == nullptr) return nothing;
  return node < entry() ? own->meaning() : *own->opcode->meanings.second;
}

bool Chains::is_copy(Node node) const { return is_join(node) || is_move(meaning(node)); }

Nodes Chains::writers(Node node, RegisterRange registers) const {
  Nodes found;
  for (const Input& input : inputs(node))
    if (share_a_register(input.registers, registers) && !llvm::is_contained(found, input.writer))
      found.push_back(input.writer);
  return found;
}

Nodes Chains::writers(Node node) const {
  return Nodes(llvm::map_range(inputs(node), [](const Input& input) { return input.writer; }));
}

Nodes Chains::address_writers(Node access) const {
  const Operation& own = *operation(access);
  Nodes found;
  for (const std::uint8_t at :
       {own.memory->vector_address, own.memory->scalar_base, own.memory->scalar_offset})
    found.append(writers(access, own.operand(at).registers));
  return found;
}

void Chains::walk_back(llvm::ArrayRef<Node> from, Visit visit) const {
  walk_chains(from, visit, [&](Node node) { return writers(node); });
}

void Chains::walk_on(llvm::ArrayRef<Node> from, Visit visit) const {
  walk_chains(from, visit, [&](Node node) { return users(node); });
}

}  // namespace gfxocc::machine
