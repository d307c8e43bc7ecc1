// Def-use chains: which instruction made each value that an instruction reads. Where paths meet
// with different values in a register, a join stands for all of them, as a phi does in SSA form. So
// the chains grow in step with the code.
//
//       v_mov_b32 v1, 0           node 0
//     again:                      a join of v1, whose inputs are nodes 0 and 1
//       v_add_f32 v1, v1, v2      node 1, whose inputs are that join and the entry
//       s_cbranch_scc1 again
//
// SCC is followed like a register. EXEC, M0 and memory are not.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <span>
#include <vector>

#include "flow/function.hpp"

namespace gfxocc::machine {

/// An instruction, by its index. Higher numbers are the entry, the joins, and the second halves of
/// `v_dual_*` instructions.
using Node = std::uint32_t;
using Nodes = llvm::SmallVector<Node, 4>;

class Chains {
 public:
  struct Input {
    Node writer = 0;
    RegisterRange registers;
  };

  explicit Chains(const DecodedFunction& function);

  /// Stands for what the registers hold when the function starts.
  [[nodiscard]] Node entry() const { return function_->instructions.size(); }
  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  /// All that can be reached. Each comes after its inputs, but for the joins at the top of a loop.
  [[nodiscard]] std::span<const Node> order() const { return order_; }

  [[nodiscard]] std::span<const Input> inputs(Node node) const { return nodes_[node].inputs; }
  [[nodiscard]] std::span<const Node> users(Node node) const { return nodes_[node].users; }
  [[nodiscard]] BlockIndex block_of(Node node) const { return nodes_[node].block; }

  /// Null for the entry and for a join.
  [[nodiscard]] const Operation* operation(Node node) const;
  /// The node must have an operation.
  [[nodiscard]] std::size_t instruction_of(Node node) const { return *nodes_[node].instruction; }
  /// Of its own half of a `v_dual_*`. The entry and the joins have one that says nothing.
  [[nodiscard]] const Meaning& meaning(Node node) const;
  [[nodiscard]] FloatMeaning floats(Node node) const {
    return node < entry() ? floats_of(*operation(node)) : meaning(node).floats;
  }
  [[nodiscard]] bool is_join(Node node) const { return node != entry() && !operation(node); }
  /// Whether it hands a value on unchanged, as a join or a move does.
  [[nodiscard]] bool is_copy(Node node) const;

  /// The writers of those of its inputs that lie in these registers.
  [[nodiscard]] Nodes writers(Node node, RegisterRange registers) const;
  [[nodiscard]] Nodes writers(Node node) const;
  /// The writers of the address of a memory access.
  [[nodiscard]] Nodes address_writers(Node access) const;

  /// Says of a node whether a walk goes on past it.
  using Visit = llvm::function_ref<bool(Node)>;
  /// Visits these nodes, their inputs' writers, and so on. Each is visited once, the nearest first.
  void walk_back(llvm::ArrayRef<Node> from, Visit visit) const;
  /// The same through their users.
  void walk_on(llvm::ArrayRef<Node> from, Visit visit) const;

 private:
  class Builder;

  struct Links {
    llvm::SmallVector<Input, 3> inputs;
    Nodes users;
    BlockIndex block = 0;
    std::optional<std::uint32_t> instruction;
  };

  const DecodedFunction* function_;
  std::vector<Links> nodes_;
  std::vector<Node> order_;
};

}  // namespace gfxocc::machine
