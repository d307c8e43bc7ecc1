// Since LLVM 20 a listing states each function's needs as symbols:
//
//     .set kernel.num_vgpr, max(46, callee.num_vgpr)
//     .set other.num_vgpr, max(32, amdgpu.max_num_vgpr)
//
// The number is the function's own body; the module's maximum stands in for an unknown callee.
// Older listings have only totals, in comments, and their calls show in the instructions.
#include "read/listings/call_graph.hpp"

#include <llvm/ADT/GraphTraits.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>

#include <set>

#include "read/listings/directives.hpp"
#include "read/objects/reconcile.hpp"
#include "support/demangle.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

struct RegisterKind {
  std::string_view suffix;
  std::string_view module_maximum;
  std::string_view comment;
  Text Calls::* set_by;
};

constexpr auto kinds = std::to_array<RegisterKind>({
    {".num_vgpr", "amdgpu.max_num_vgpr", "NumVgprs", &Calls::vgprs_set_by},
    {".num_agpr", "amdgpu.max_num_agpr", "NumAgprs", &Calls::agprs_set_by},
    {".numbered_sgpr", "amdgpu.max_num_sgpr", "NumSgprs", &Calls::sgprs_set_by},
});

struct Node {
  const FunctionOutline* outline = nullptr;
  std::array<std::optional<int>, kinds.size()> count{};
  std::array<std::optional<int>, kinds.size()> own{};
  std::vector<Node*> callees{};
  Function function{};
};

}  // namespace
}  // namespace gfxocc

// NOLINTBEGIN(readability-identifier-naming): LLVM's graph algorithms ask for these names.
template <>
struct llvm::GraphTraits<gfxocc::Node*> {
  using NodeRef = gfxocc::Node*;
  using ChildIteratorType = std::vector<NodeRef>::iterator;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace gfxocc {
namespace {

class CallGraph {
 public:
  explicit CallGraph(const Outline& outline)
      : outline_(outline), data_(outline.data_symbols.begin(), outline.data_symbols.end()) {
    for (const FunctionOutline& function : outline.functions)
      nodes_[function.name].outline = &function;
    Node everything;
    for (auto& [name, node] : nodes_) {
      read_counts(node);
      read_calls(node);
      everything.callees.push_back(&node);
    }
    for (auto component = llvm::scc_begin(&everything); !component.isAtEnd(); ++component)
      for (Node* node : *component) node->function.recursive = component.hasCycle();
  }

  [[nodiscard]] const Node* find(std::string_view name) const {
    const auto found = nodes_.find(name);
    return found == nodes_.end() ? nullptr : &found->second;
  }

  /// Sorted by name.
  [[nodiscard]] std::vector<Function> functions() const {
    std::vector<Function> all;
    all.reserve(nodes_.size());
    for (const auto& [name, node] : nodes_) all.push_back(node.function);
    return all;
  }

  /// Follows the callees that need as many as their caller, down to the body that does.
  static Text setter(const Node* node, std::size_t kind) {
    for (std::set<const Node*> visited{node};
         !node->own.at(kind) || node->own.at(kind) < node->count.at(kind);) {
      const auto as_many = std::ranges::find_if(node->callees, [&](const Node* callee) {
        return callee->count.at(kind) > 0 && callee->count.at(kind) >= node->count.at(kind) &&
               !visited.contains(callee);
      });
      if (as_many == node->callees.end())
        return node->own.at(kind) && node->function.calls_unknown
                   ? Text(kinds.at(kind).module_maximum)
                   : node->function.name;
      node = *as_many;
      visited.insert(node);
    }
    return node->function.name;
  }

 private:
  /// The symbols of a function that is local to the module start with `.L`.
  [[nodiscard]] std::string symbol(const Node& node, std::string_view suffix) const {
    const std::string name = node.outline->name + std::string(suffix);
    return outline_.symbols.find(name) != nullptr ? name : ".L" + name;
  }

  [[nodiscard]] bool flag(const Node& node, std::string_view suffix) const {
    return outline_.count(symbol(node, suffix)) > 0;
  }

  void read_counts(Node& node) const {
    const Formulas& comments = node.outline->comments;
    for (const auto [index, kind] : llvm::enumerate(kinds)) {
      const std::string name = symbol(node, kind.suffix);
      const Formula* formula = outline_.symbols.find(name);
      node.count.at(index) =
          formula != nullptr ? outline_.count(name) : outline_.count(comments, kind.comment);
      if (formula == nullptr) continue;
      const MaybeInteger own = evaluate(formula->text, nullptr, [](std::string_view) { return 0; });
      if (own >= 0 && own <= node.count.at(index)) node.own.at(index) = static_cast<int>(*own);
    }

    Function& function = node.function;
    const Target* target = outline_.target.known;
    function = {
        .name = node.outline->name,
        .demangled = demangled(node.outline->name),
        .target = outline_.target.name,
        .target_features = outline_.target.features,
        .vgprs = node.count[0],
        .agprs =
            target != nullptr && target->architecture->agprs == AgprFile::none ? 0 : node.count[1],
        .sgprs =
            outline_.count(comments, comments.contains("NumSgprs") ? "NumSgprs" : "TotalNumSgprs"),
        .scratch_bytes = outline_.count(comments, "ScratchSize"),
        .own_vgprs = node.own[0],
        .dynamic_stack = flag(node, ".has_dyn_sized_stack") || flag(node, ".has_recursion")};
    if (!function.scratch_bytes)
      function.scratch_bytes = outline_.count(symbol(node, ".private_seg_size"));
    if (target == nullptr) return;
    if (function.vgprs && function.agprs)
      function.total_vgprs = make_unit(*target).total_vgprs(*function.vgprs, *function.agprs);
    if (!function.sgprs && node.count[2])
      function.sgprs = *node.count[2] + extra_sgprs_of(outline_, flag(node, ".uses_vcc"),
                                                       flag(node, ".uses_flat_scratch"));
  }

  void read_calls(Node& node) {
    llvm::SetVector<llvm::StringRef> names;
    const Formula* vgprs = outline_.symbols.find(symbol(node, kinds[0].suffix));
    node.function.calls_unknown =
        vgprs != nullptr && contains(vgprs->text, kinds[0].module_maximum);
    // Recursion and calls beside an unknown one are missing from the symbols.
    if (node.outline->makes_calls || node.function.calls_unknown || vgprs == nullptr)
      for (const std::string& name : node.outline->references)
        if (nodes_.contains(name) ||
            (node.function.calls_unknown && !data_.contains(name) && !name.starts_with('.')))
          names.insert(name);
    for (llvm::StringRef name : symbols_in(vgprs != nullptr ? std::string_view(vgprs->text) : ""))
      if (name.consume_back(kinds[0].suffix))
        names.insert(nodes_.contains(name) || !name.starts_with(".L") ? name : name.drop_front(2));

    for (const llvm::StringRef name : names) {
      node.function.calls.emplace_back(name.str());
      if (const auto callee = nodes_.find(name); callee != nodes_.end())
        node.callees.push_back(&callee->second);
    }
  }

  const Outline& outline_;
  std::set<std::string_view> data_;
  std::map<std::string_view, Node> nodes_;
};

/// A listing that was edited by hand keeps its old comments, so they count only while they agree
/// with the descriptor.
void take_comments(const Outline& outline, const Node& node, Kernel& kernel) {
  if (node.count[0]) offer_exact_vgprs(*node.count[0], kernel);
  const auto comment = [&](std::string_view key) {
    return outline.count(node.outline->comments, key);
  };
  const auto agrees = [&](std::string_view key, auto value) {
    return !value || !comment(key) || comment(key) == value;
  };
  if (!agrees("NumVGPRsForWavesPerEU", kernel.stated.padded_vgprs) ||
      !agrees("VGPRBlocks", kernel.stated.vgpr_blocks) ||
      !agrees("NumSGPRsForWavesPerEU", kernel.stated.padded_sgprs) ||
      !agrees("LDSByteSize", kernel.lds_bytes))
    return;
  if (comment("Occupancy") > 0) kernel.stated.waves = comment("Occupancy");
  if (!kernel.stated.padded_vgprs) kernel.stated.padded_vgprs = comment("NumVGPRsForWavesPerEU");
  if (!kernel.stated.padded_sgprs) kernel.stated.padded_sgprs = comment("NumSGPRsForWavesPerEU");
}

}  // namespace

std::vector<Function> add_call_graph(const Outline& outline, std::vector<Kernel>& kernels) {
  const CallGraph graph(outline);
  const auto module = std::make_shared<const std::vector<Function>>(graph.functions());
  std::set<std::string_view> listed;
  for (Kernel& kernel : kernels) {
    const Node* node = graph.find(kernel.entry_symbol());
    Calls calls{module, kernel.name, kernel.name, kernel.name};
    if (node != nullptr) {
      listed.insert(node->outline->name);
      take_comments(outline, *node, kernel);
      for (const auto [index, kind] : llvm::enumerate(kinds))
        calls.*kind.set_by = CallGraph::setter(node, index);
    }
    kernel.calls = std::make_shared<const Calls>(std::move(calls));
  }

  std::vector<Function> functions;
  for (const FunctionOutline& function : outline.functions)
    if (listed.insert(function.name).second)
      functions.push_back(graph.find(function.name)->function);
  return functions;
}

}  // namespace gfxocc
