#include "render/calls.hpp"

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "gfxocc/names.hpp"
#include "support/demangle.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using F = const Function&;

std::string readable(std::string_view symbol) { return std::string(short_name(demangled(symbol))); }

Cell callee_names(F function) {
  Cell::Words names;
  names.reserve(function.calls.size());
  for (const Text& name : function.calls) names.push_back(name.view());
  return names;
}

Shown show_callees(F function) {
  std::vector<std::string> names;
  names.reserve(function.calls.size() + 1);
  for (const Text& name : function.calls) names.push_back(readable(name.view()));
  if (function.calls_unknown) names.emplace_back("(unknown)");
  return llvm::join(names, ", ");
}

Shown show_scratch(F function) {
  return Cell(function.scratch_bytes).text() + (function.dynamic_stack ? "+" : "");
}

// clang-format off
constexpr auto columns = std::to_array<Column<Function>>({
    {"name",            [](F f) -> Cell { return f.name; }, "FUNCTION", Fit::name, [](F f) -> Shown { return readable(f.name.view()); }},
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

class Tree {
 public:
  explicit Tree(const Kernel& kernel) : kernel_(kernel), calls_(*kernel.calls) {}

  Table table() && {
    add(kernel_.entry_symbol(), "", "", 0);
    return std::move(table_);
  }

 private:
  /// The counts that `name`, a function or a module's maximum, sets for the kernel.
  [[nodiscard]] std::vector<std::string> what_it_sets(
      llvm::function_ref<bool(std::string_view)> is_it) const {
    std::vector<std::string> kinds;
    if (is_it(calls_.vgprs_set_by.view())) kinds.emplace_back("VGPRs");
    if (is_it(calls_.agprs_set_by.view()) && kernel_.agprs > 0) kinds.emplace_back("AGPRs");
    if (is_it(calls_.sgprs_set_by.view())) kinds.emplace_back("SGPRs");
    if (kinds.empty()) return {};
    return {"sets the " + llvm::join(kinds, " and ")};
  }

  void add(std::string_view name, const std::string& branch, const std::string& indent, int depth) {
    constexpr int deepest = 40;
    const Function* function = calls_.find(name);
    const std::string label = branch + readable(name);
    if (function == nullptr) {
      table_.rows.push_back({label, "?", "?", "?", "?", "?", "not defined here"});
      return;
    }
    const bool is_new = shown_.insert(name).second;
    std::vector<std::string> remarks{"as above"};
    if (is_new) remarks = what_it_sets([&](std::string_view setter) { return setter == name; });
    if (function->recursive) remarks.emplace_back("recursive");
    if (is_new && function->dynamic_stack) remarks.emplace_back("dynamic stack");
    if (is_new && depth == deepest && !function->calls.empty()) remarks.emplace_back("calls more");
    table_.rows.push_back({label,
                           Cell(function->vgprs).text(),
                           Cell(function->own_vgprs).text(),
                           Cell(function->agprs).text(),
                           Cell(function->sgprs).text(),
                           show_scratch(*function),
                           {llvm::join(remarks, "; "), Tone::strong}});
    if (is_new && depth < deepest) add_callees(*function, indent, depth + 1);
  }

  void add_callees(const Function& function, const std::string& indent, int depth) {
    for (const Text& callee : function.calls) {
      const bool is_last = &callee == &function.calls.back() && !function.calls_unknown;
      add(callee.view(), indent + (is_last ? "└─ " : "├─ "), indent + (is_last ? "   " : "│  "),
          depth);
    }
    if (!function.calls_unknown) return;
    std::vector<std::string> remarks =
        what_it_sets([](std::string_view setter) { return setter.starts_with("amdgpu.max_"); });
    remarks.emplace_back("counts as the module's largest function (amdgpu.max_num_*)");
    table_.rows.push_back({indent + "└─ unknown callee",
                           "",
                           "",
                           "",
                           "",
                           "",
                           {llvm::join(remarks, "; "), Tone::strong}});
  }

  const Kernel& kernel_;
  const Calls& calls_;
  std::set<std::string_view> shown_;
  Table table_{{{"FUNCTION", Fit::name},
                {"VGPR", Fit::right},
                {"OWN", Fit::right},
                {"AGPR", Fit::right},
                {"SGPR", Fit::right},
                {"SCRATCH", Fit::right},
                {""}}};
};

}  // namespace

Columns<Function> function_columns() { return columns; }

void write_call_tree(Page& page, const Kernel& kernel) {
  const Function* root = kernel.calls ? kernel.calls->find(kernel.entry_symbol()) : nullptr;
  if (root == nullptr || (root->calls.empty() && !root->calls_unknown)) return;
  page.section("Calls; a function's counts include its callees, OWN is the VGPRs of its body");
  page.table(Tree(kernel).table());
}

}  // namespace gfxocc
