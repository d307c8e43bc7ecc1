// What an analysis is given. An analysis is a plain function of a `KernelCode`, and whoever needs
// its result asks for it:
//
//     const Loops& loops = code.ask<describe_loops>();
//     const SpillMoves& moves = code.ask<find_spill_moves>(function);
//
// It runs when it is first asked for, and only once, however many others read it. Nothing says
// beforehand what will be read, and nothing that it works out is shared with another kernel.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <memory>
#include <optional>

#include "analysis/memory/lanes/entry.hpp"
#include "debug/line_map.hpp"
#include "flow/weights.hpp"
#include "gfxocc/scan.hpp"
#include "isa/costs.hpp"
#include "model/note_code.hpp"

namespace gfxocc::machine {

/// What the kernels of one code object share: what its bytes say, whichever kernel asks.
struct ObjectContext {
  /// Throws InputError.
  ObjectContext(const Bytes& elf, const PressureOptions& options)
      : options(options), object(elf), files(options.source_dirs), debug_info(object, files) {}

  const PressureOptions& options;
  CodeObject object;
  SourceFiles files;
  DebugInfo debug_info;
  std::map<int, Program> programs;                                  ///< By wave size.
  std::map<std::pair<const Target*, int>, IssueCosts> issue_costs;  ///< By chip and wave size.
  std::optional<EntryTable> entries;
};

/// A place in `CallTree::functions`.
using FunctionIndex = std::size_t;
inline constexpr FunctionIndex the_kernel = 0;

/// The code of one analysed kernel, which must have an instruction.
class KernelCode {
 public:
  KernelCode(ObjectContext& context, const Kernel& kernel, const FunctionSymbol& symbol)
      : context(context), kernel(kernel), symbol(symbol) {}
  KernelCode(const KernelCode&) = delete;
  KernelCode& operator=(const KernelCode&) = delete;

  /// The result of `Analysis(*this)`, or of `Analysis(*this, function)`.
  template <auto Analysis, class... Index>
  const auto& ask(Index... function) {
    using Result = decltype(Analysis(*this, function...));
    const Key key{&identity<Analysis>, (function + ... + the_kernel)};
    auto found = results_.find(key);
    if (found == results_.end()) {
      auto result = std::make_shared<const Result>(Analysis(*this, function...));
      found = results_.try_emplace(key, std::move(result)).first;
    }
    return *static_cast<const Result*>(found->second.get());
  }

  /// The same, for a report that outlives the code.
  template <auto Analysis>
  auto keep() {
    const auto* result = &ask<Analysis>();
    return std::shared_ptr<std::remove_pointer_t<decltype(result)>>(
        results_.at({&identity<Analysis>, the_kernel}), result);
  }

  Program& program();
  const CallTree& calls();
  const DecodedFunction& function(FunctionIndex index = the_kernel);
  const FunctionWeights& weights(FunctionIndex index = the_kernel);
  const LineMap& lines(FunctionIndex index = the_kernel);
  /// Visits the operation of each instruction that can be reached, also in the callees.
  void each_reachable(const auto& visit) {
    for (const ReachedFunction& reached : calls().functions) {
      const DecodedFunction& function = *reached.function;
      for (const BlockIndex index : function.graph.postorder)
        for (const Instruction& each : function.instructions_of(function.graph.blocks[index]))
          visit(*each.operation);
    }
  }

  /// The chip that it runs on, or else the target that it was compiled for.
  [[nodiscard]] const Target& chip() const {
    return kernel.chip != nullptr ? *kernel.chip : *kernel.compiled_for;
  }
  /// Null on a chip of which too little is published.
  IssueCosts* issue_costs();

  /// The line and the address of an instruction that can be reached.
  const ProgramPoint& point_at(std::size_t instruction, FunctionIndex index = the_kernel);
  /// Null for the kernel itself.
  Text callee_name(FunctionIndex index);
  [[nodiscard]] Location definition() const;

  /// Tells the user what a result rests on. The same note is kept once.
  void note(NoteCode code, std::string text);
  [[nodiscard]] std::span<const Note> notes() const { return notes_; }

  ObjectContext& context;
  const Kernel& kernel;
  const FunctionSymbol& symbol;

 private:
  template <auto Analysis>
  static inline char identity = 0;
  using Key = std::pair<const void*, FunctionIndex>;

  std::optional<DecodedFunction> function_;
  llvm::DenseMap<Key, std::shared_ptr<const void>> results_;
  std::vector<Note> notes_;
};

}  // namespace gfxocc::machine
