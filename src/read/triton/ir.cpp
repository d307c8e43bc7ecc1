#include "read/triton/ir.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <re2/re2.h>

#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc::triton {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral kernel_start = "tt.func public ";

bool is_in_name(char c) { return llvm::isAlnum(c) || StringRef("_.$#-").contains(c); }

/// The names of the values that `text` mentions, without their `%`.
llvm::SmallVector<StringRef, 4> values_in(StringRef text) {
  llvm::SmallVector<StringRef, 4> names;
  for (const StringRef rest : llvm::drop_begin(llvm::split(text, '%')))
    names.push_back(rest.take_while(is_in_name));
  return names;
}

/// Each from the start of its name to the end of its attributes: `n: i32 {tt.divisibility = 16}`.
llvm::SmallVector<StringRef, 8> declarations_in(StringRef signature) {
  static const RE2 declaration(R"(%([\w.$-]+: (?:!tt\.\w+<[^{}%]*?>+|[\w.!]+)(?: \{[^{}]*\})?))");
  llvm::SmallVector<StringRef, 8> found;
  re2::StringPiece rest(signature.data(), signature.size());
  for (re2::StringPiece each; RE2::FindAndConsume(&rest, declaration, &each);)
    found.emplace_back(each.data(), each.size());
  return found;
}

/// What the aliases around the module stand for: `#loc7` for a line, `#blocked` for a layout.
class Aliases {
 public:
  explicit Aliases(StringRef text) {
    static const RE2 lane_share(R"(blocked<\{sizePerThread = \[([\d, ]+)\])");
    for (const StringRef line : lines_of(text)) {
      if (!line.starts_with("#")) continue;
      const auto [alias, meaning] = line.split(" = ");
      if (meaning.starts_with("loc(")) lines_[alias] = line_of(meaning);
      if (std::string sizes; RE2::PartialMatch(std::string_view(meaning), lane_share, &sizes))
        for (const StringRef each : llvm::split(sizes, ", "))
          if (int size = 0; llvm::to_integer(each, size))
            runs_[alias] = std::max(runs_[alias], size);
    }
  }

  /// Of a named location or a call, the innermost place comes first.
  [[nodiscard]] int line_of(StringRef location) const {
    static const RE2 place(R"re(":(\d{1,9}):\d|(#loc\d*))re");
    std::string number;
    std::string alias;
    if (!RE2::PartialMatch(std::string_view(location), place, &number, &alias)) return 0;
    return alias.empty() ? std::stoi(number) : lines_.lookup(alias);
  }

  [[nodiscard]] std::optional<int> run_of(StringRef type) const {
    const auto found = runs_.find(type.split(", ").second.take_while(is_in_name));
    return found != runs_.end() ? std::optional(found->second) : std::nullopt;
  }

 private:
  llvm::StringMap<int> lines_;
  llvm::StringMap<int> runs_;
};

class IrParser {
 public:
  explicit IrParser(StringRef text) : aliases_(text) {
    ir_.has_layouts = text.contains("ttg.num-warps") || text.contains("triton_gpu.num-warps");
    ir_.nodes.emplace_back();  // Stands for every value of which nothing is known.
    for (const StringRef line : lines_of(text.substr(text.find(kernel_start)))) {
      read_line(line.trim());
      if (regions_.empty()) break;
    }
  }

  Ir take() && { return std::move(ir_); }

 private:
  /// The body of an operation, while it is being read.
  struct Region {
    std::optional<std::size_t> loop;
    bool is_loop = false;
    StringRef results;                        ///< Their common name, which is defined at the end.
    llvm::SmallVector<NodeIndex, 4> yielded;  ///< The merges that its `scf.yield` feeds.
    llvm::SmallVector<NodeIndex, 4> given;    ///< The values of its results.
  };

  void read_line(StringRef line) {
    if (line.starts_with(kernel_start)) return read_signature(line);
    if (regions_.empty()) return;
    const auto [code, location] = line.rsplit(" loc(");
    if (line.starts_with("}")) return line.ends_with("{") ? void() : close_region(code);
    if (line.starts_with("^")) return read_label(line);

    StringRef results;
    StringRef rest = code;
    if (line.starts_with("%")) std::tie(results, rest) = code.split(" = ");
    results = results.drop_front(results.empty() ? 0 : 1).take_while(is_in_name);
    const StringRef name = rest.ltrim('"').take_while(is_in_name);
    rest = rest.ltrim('"').drop_front(name.size());
    if (name == "scf.yield") return yield(rest);
    if (name == "scf.condition") {
      regions_.back().given = operands_in(rest.split(')').second);
      return;
    }
    if (line.ends_with("{")) return open_region(name, rest, results);

    // The result's type comes last, except where an offset's follows it.
    StringRef type = rest.rsplit(" : ").second;
    if (name != "tt.addptr" && type.contains("tensor<")) type = type.substr(type.rfind("tensor<"));
    Node node{name, rest, operands_in(rest), first_block_type(type)};
    node.type.run = aliases_.run_of(type);
    node.line = aliases_.line_of(location);
    define(results, add(std::move(node)));
  }

  void read_signature(StringRef line) {
    regions_.emplace_back();
    for (const StringRef declaration : declarations_in(line)) {
      const auto [name, type] = declaration.split(": ");
      define(name, add({Node::argument, declaration, {}, first_block_type(type)}));
    }
  }

  /// The second body of a `while` takes what its condition passes on.
  void read_label(StringRef line) {
    const Region& region = regions_.back();
    for (const auto [index, name] : llvm::enumerate(values_in(line)))
      define(name, region.is_loop && index < region.given.size() ? region.given[index] : 0);
  }

  void open_region(StringRef name, StringRef header, StringRef results) {
    Region region{.loop = regions_.back().loop,
                  .is_loop = name == "scf.for" || name == "scf.while",
                  .results = results};
    if (region.is_loop) {
      region.loop = ir_.loops.size();
      ir_.loops.emplace_back();
      const auto names = values_in(header);
      llvm::ArrayRef<StringRef> carried = names;
      // %i = %start to %end step %step iter_args(%carried = %first, ...)
      if (name == "scf.for" && names.size() >= 4) {
        define(names[0], add({Node::counter, {}, {value_of(names[1]), value_of(names[3])}}));
        carried = carried.drop_front(4);
      }
      for (; carried.size() >= 2; carried = carried.drop_front(2)) {
        region.yielded.push_back(add({Node::merge, {}, {value_of(carried[1])}}));
        define(carried[0], region.yielded.back());
      }
      region.given = region.yielded;
    }
    regions_.push_back(std::move(region));
  }

  void yield(StringRef values) {
    Region& region = regions_.back();
    for (const auto [index, value] : llvm::enumerate(operands_in(values))) {
      if (index == region.yielded.size()) {
        region.yielded.push_back(add({Node::merge}));
        region.given.push_back(region.yielded.back());
      }
      ir_.nodes[region.yielded[index]].operands.push_back(value);
    }
  }

  void close_region(StringRef attributes) {
    static const RE2 own_stages(R"(tt\.num_stages = (\d{1,4}))");
    const Region region = regions_.pop_back_val();
    if (int stages = 0;
        region.is_loop && RE2::PartialMatch(std::string_view(attributes), own_stages, &stages))
      ir_.loops[*region.loop].stages = stages;
    define(region.results, region.given.empty() ? 0 : region.given.front());
    for (const auto [index, value] : llvm::enumerate(region.given))
      define(formatted("{}#{}", region.results.str(), index), value);
  }

  NodeIndex add(Node node) {
    node.loop = regions_.back().loop;
    ir_.nodes.push_back(std::move(node));
    return ir_.nodes.size() - 1;
  }

  /// Regions use the same names again, but a use always means the latest definition.
  void define(StringRef name, NodeIndex value) { values_[name] = value; }
  [[nodiscard]] NodeIndex value_of(StringRef name) const { return values_.lookup(name); }

  [[nodiscard]] llvm::SmallVector<NodeIndex, 3> operands_in(StringRef text) const {
    llvm::SmallVector<NodeIndex, 3> operands;
    for (const StringRef name : values_in(text)) operands.push_back(value_of(name));
    return operands;
  }

  Aliases aliases_;
  Ir ir_;
  llvm::SmallVector<Region, 4> regions_;
  llvm::StringMap<NodeIndex> values_;
};

}  // namespace

std::optional<IrFile> ir_file_of(const TritonBuild& build) {
  for (const std::string_view extension : {".ttir", ".ttgir", ".source"})
    if (std::optional<std::string> text = build.file(extension))
      return IrFile{extension, std::move(*text)};
  return std::nullopt;
}

double BlockType::elements() const {
  double count = 1;
  for (const std::int64_t side : shape) count *= static_cast<double>(side);
  return count;
}

Ir parse_ir(StringRef text) { return IrParser(text).take(); }

BlockType first_block_type(StringRef text) {
  // Triton allows no more elements in a block, and this keeps all products in range.
  constexpr double most_elements = 1 << 20;
  constexpr std::size_t most_axes = 20;
  static const RE2 type(R"((?:tensor<((?:[1-9]\d{0,6}x)+))?(?:!tt\.ptr<)?(?:bf|f|i)(\d{1,2}))");
  std::string sides;
  int bits = 0;
  BlockType found;
  if (!RE2::PartialMatch(std::string_view(text), type, &sides, &bits)) return found;
  found.element_bytes = std::clamp(bits / 8, 1, 8);
  for (const StringRef side : llvm::split(sides, 'x'))
    if (std::int64_t length = 0; llvm::to_integer(side, length)) found.shape.push_back(length);
  if (found.elements() > most_elements || found.shape.size() > most_axes) found.shape.clear();
  return found;
}

TritonArgument argument_of(const Node& node) {
  const auto [name, type] = node.text.split(": ");
  return {name.str(), type.starts_with("!tt.ptr")};
}

std::string with_aligned_arguments(StringRef text, std::span<const std::string> names) {
  constexpr std::string_view hint = "tt.divisibility = 16 : i32";
  const StringRef signature = text.substr(text.find(kernel_start)).split('\n').first;
  std::string changed = text.str();
  const auto declarations = declarations_in(signature);
  for (const StringRef declaration : llvm::reverse(declarations)) {
    if (!llvm::is_contained(names, declaration.split(':').first)) continue;
    const auto end = static_cast<std::size_t>(declaration.end() - text.begin());
    if (declaration.ends_with("}"))
      changed.insert(end - 1, formatted(", {}", hint));
    else
      changed.insert(end, formatted(" {{{}}}", hint));
  }
  return changed;
}

}  // namespace gfxocc::triton
