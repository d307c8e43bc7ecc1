// What an analysis is given. Each part is worked out when it is first asked for, and only once,
// however many analyses read it.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <map>
#include <memory>
#include <optional>

#include "analysis/memory/lanes/entry.hpp"
#include "analysis/pressure/function_liveness.hpp"
#include "analysis/spills/moves.hpp"
#include "debug/line_map.hpp"
#include "flow/body.hpp"
#include "flow/program.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::machine {

/// What the kernels of one code object share.
struct ObjectContext {
  /// Throws InputError.
  ObjectContext(const Bytes& elf, const PressureOptions& options)
      : object(elf), files(options.source_dirs), debug_info(object, files) {}

  LineMap lines_of(const DecodedFunction& function) { return {function, object, debug_info}; }

  CodeObject object;
  SourceFiles files;
  DebugInfo debug_info;
  std::map<int, Program> programs;            ///< By wave size.
  std::map<int, LivenessAnalyser> analysers;  ///< Likewise.
  std::map<const DecodedFunction*, SpillMoves> callee_moves;
  std::optional<EntryTable> entries;
};

/// What an access costs, over the waves and trips that run it.
struct LdsCycles {
  int least = 0;
  int most = 0;
};

/// The code of one analysed kernel, which must have an instruction.
class KernelCode {
 public:
  KernelCode(ObjectContext& context, const Kernel& kernel, const FunctionSymbol& symbol)
      : context(context), kernel(kernel), symbol(symbol) {}
  KernelCode(const KernelCode&) = delete;
  KernelCode& operator=(const KernelCode&) = delete;

  /// For callees.
  Program& program() {
    const int wave_size = kernel.mode.wave_size;
    return context.programs.try_emplace(wave_size, context.object, *kernel.compiled_for, wave_size)
        .first->second;
  }

  const DecodedFunction& function() {
    if (!function_) function_ = program().decode(symbol);
    return *function_;
  }

  const LineMap& lines() {
    if (!lines_) lines_.emplace(context.lines_of(function()));
    return *lines_;
  }

  const FunctionLiveness& liveness() {
    if (!liveness_)
      liveness_ =
          context.analysers.try_emplace(kernel.mode.wave_size, program(), compiled_unit_of(kernel))
              .first->second.analyse_kernel(function());
    return *liveness_;
  }

  const std::vector<LoopBody>& loop_bodies() {
    if (!loop_bodies_) loop_bodies_ = machine::loop_bodies(function().graph);
    return *loop_bodies_;
  }

  /// Of the kernel's own function, or of one that it calls.
  const SpillMoves& moves_of(const DecodedFunction& of) {
    if (&of == &function()) {
      if (!moves_) moves_ = find_kernel_moves(of, kernel);
      return *moves_;
    }
    const auto [entry, is_new] = context.callee_moves.try_emplace(&of);
    if (is_new) entry->second = find_callee_moves(of, *kernel.compiled_for, kernel.mode.wave_size);
    return entry->second;
  }

  /// The line and the address of one of its own instructions, which can be reached.
  const ProgramPoint& point_at(std::size_t instruction) {
    return lines().points()[*lines().point_of(instruction)];
  }

  [[nodiscard]] Location definition() const {
    return context.files.location_of(context.debug_info.definition_of(symbol));
  }

  ObjectContext& context;
  const Kernel& kernel;
  const FunctionSymbol& symbol;
  /// Those that are known. The memory analysis leaves them here, if it runs.
  llvm::DenseMap<const Instruction*, LdsCycles> lds_cycles;

 private:
  std::optional<DecodedFunction> function_;
  std::optional<LineMap> lines_;
  std::unique_ptr<FunctionLiveness> liveness_;
  std::optional<SpillMoves> moves_;
  std::optional<std::vector<LoopBody>> loop_bodies_;
};

}  // namespace gfxocc::machine
