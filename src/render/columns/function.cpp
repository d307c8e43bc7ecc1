#include "render/columns/function.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <functional>

#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

namespace gfxocc {
namespace {

using F = const Function&;

Cell callee_names(F function) {
  return Cell::words(llvm::map_range(function.calls, std::mem_fn(&Text::view)));
}

Shown show_callees(F function) {
  std::vector<std::string> names;
  names.reserve(function.calls.size() + 1);
  for (const Text& name : function.calls) names.push_back(function_name(name.view()));
  if (function.calls_unknown) names.emplace_back("(unknown)");
  return llvm::join(names, ", ");
}

// clang-format off
constexpr auto columns = std::to_array<Column<Function>>({
    {"name",            [](F f) -> Cell { return f.name; }, "FUNCTION", Fit::name, [](F f) -> Shown { return function_name(f.name.view()); }},
    {"demangled",       [](F f) -> Cell { return f.demangled; }},
    {"file",            [](F f) -> Cell { return f.file; }},
    {"member",          [](F f) -> Cell { return f.member; }},
    {"target",          [](F f) -> Cell { return f.target; }, "TARGET", Fit::left},
    {"target_features", [](F f) -> Cell { return f.target_features; }},
    {"vgprs",           [](F f) -> Cell { return f.vgprs; }, "VGPR"},
    {"agprs",           [](F f) -> Cell { return f.agprs; }, "AGPR"},
    {"total_vgprs",     [](F f) -> Cell { return f.total_vgprs; }, "TOTAL"},
    {"sgprs",           [](F f) -> Cell { return f.sgprs; }, "SGPR"},
    {"scratch_bytes",   [](F f) -> Cell { return f.scratch_bytes; }, "SCRATCH", Fit::right, show_scratch},
    {"dynamic_stack",   [](F f) -> Cell { return f.dynamic_stack; }},
    {"recursive",       [](F f) -> Cell { return f.recursive; }},
    {"calls",           callee_names, "CALLS", Fit::name, show_callees},
    {"calls_unknown",   [](F f) -> Cell { return f.calls_unknown; }},
});
// clang-format on

}  // namespace

Columns<Function> function_columns() { return columns; }

std::string function_name(std::string_view symbol) {
  return std::string(short_name(demangled(symbol)));
}

Shown show_scratch(F function) {
  return Cell(function.scratch_bytes).text() + (function.dynamic_stack ? "+" : "");
}

}  // namespace gfxocc
