// The code behind `assert` and `printf`, which is no part of a kernel's work.
#pragma once

#include <optional>

#include "flow/calls.hpp"

namespace gfxocc::machine {

enum class DebugKind : std::uint8_t { assertion, printing };

/// Set for the functions of the device library that stand behind them.
std::optional<DebugKind> debug_kind_of(const FunctionSymbol& function);

/// Whether an instruction shows that a `printf` was inlined into its function.
bool is_in_inlined_printf(const DecodedFunction& function, const Instruction& instruction);

/// The blocks of a function that do nothing but print, whether `printf` is called or inlined.
BlockList blocks_of_printf(const CallTree& calls, const ReachedFunction& reached);

}  // namespace gfxocc::machine
