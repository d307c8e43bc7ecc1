#include "render/text/call_tree.hpp"

#include <llvm/ADT/StringExtras.h>

#include <set>

#include "gfxocc/calls.hpp"
#include "render/columns/function.hpp"

namespace gfxocc {
namespace {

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
    const std::string label = branch + function_name(name);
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
    table_.rows.push_back({indent + "└─ unknown callee", "", "", "", "", "",
                           Shown(llvm::join(remarks, "; "), Tone::strong)});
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

void write_call_tree(Page& page, const Kernel& kernel) {
  const Function* root = kernel.calls ? kernel.calls->find(kernel.entry_symbol()) : nullptr;
  if (root == nullptr || (root->calls.empty() && !root->calls_unknown)) return;
  page.section("Calls; a function's counts include its callees, OWN is the VGPRs of its body");
  page.table(Tree(kernel).table());
}

}  // namespace gfxocc
