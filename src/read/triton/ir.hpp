// Triton's IR as a graph of values. This reads the text that Triton prints, an operation to a line,
// and only as far as advice needs it. What it does not understand becomes a value of which nothing
// is known, so any text is accepted.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/triton.hpp"

namespace gfxocc::triton {

/// The IR from which an entry can be built again.
struct IrFile {
  std::string_view extension;
  std::string text;
};

/// The `.ttir`; for Gluon, which has none, the `.ttgir`; or else the `.source`, which is all that
/// TRITON_STORE_BINARY_ONLY leaves.
std::optional<IrFile> ir_file_of(const TritonBuild& build);

struct BlockType {
  llvm::SmallVector<std::int64_t, 2> shape;  ///< Empty for a scalar.
  int element_bytes = 1;                     ///< For a pointer, of what it points to.
  std::optional<int> run;                    ///< The neighbours that a fixed layout gives a lane.

  [[nodiscard]] double elements() const;
};

using NodeIndex = std::size_t;

/// An operation, with its result if it has one.
struct Node {
  // Nodes that are no operation of the text.
  static constexpr llvm::StringLiteral argument = "argument";
  static constexpr llvm::StringLiteral merge = "merge";      ///< Any one of its operands.
  static constexpr llvm::StringLiteral counter = "counter";  ///< Of a loop: its start and its step.

  llvm::StringRef name;  ///< Such as `tt.load`; empty for a value of which nothing is known.
  llvm::StringRef text;  ///< All that follows the name. For an argument, its whole declaration.
  llvm::SmallVector<NodeIndex, 3> operands;
  BlockType type;                   ///< Of its result; for a store, of what it stores.
  std::optional<std::size_t> loop;  ///< The innermost, as an index into `Ir::loops`.
  int line = 0;                     ///< In the Python source.
};

struct IrLoop {
  std::optional<int> stages;
};

/// It refers to the text, which must outlive it.
struct Ir {
  std::vector<Node> nodes;  ///< Only a merge has operands that come after it.
  std::vector<IrLoop> loops;
  bool has_layouts = false;
};

Ir parse_ir(llvm::StringRef text);

/// The first type that `text` names.
BlockType first_block_type(llvm::StringRef text);

TritonArgument argument_of(const Node& node);

/// The IR that Triton would have made if these arguments had been multiples of 16 at the launch.
std::string with_aligned_arguments(llvm::StringRef text, std::span<const std::string> names);

}  // namespace gfxocc::triton
