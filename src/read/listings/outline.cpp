#include "read/listings/outline.hpp"

#include <llvm/ADT/StringExtras.h>

#include "read/listings/mnemonics.hpp"
#include "support/bounds.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return llvm::is_contained(words, word);
}

std::string_view quoted_argument(std::string_view line) {
  return StringRef(line).split('"').second.split('"').first;
}

void read_stated_target(std::string_view code, const std::optional<Device>& device,
                        Outline& outline) {
  for (const std::string_view directive : {".amdgcn_target", ".amd_amdgpu_isa", "amdhsa.target"}) {
    const auto found = line_starting_with(code, directive);
    if (!found) continue;
    const StringRef id =
        StringRef(*found).drop_front(directive.size()).split('\n').first.trim(" \t\r:\"'");
    outline.target = parse_target_id(id);
    const auto [vendor, rest] = id.split('-').second.split('-');
    if (rest.contains('-'))
      outline.triple = ("amdgcn-" + vendor + "-" + rest.split('-').first).str();
    return;
  }
  if (const auto isa = line_starting_with(code, ".hsa_code_object_isa ")) {
    llvm::SmallVector<StringRef> fields;
    StringRef(*isa).split(' ').second.split('\n').first.split(fields, ',');
    std::array<unsigned, 3> version{};
    if (fields.size() >= 3 && llvm::all_of(llvm::enumerate(version), [&](auto number) {
          return llvm::to_integer(fields[number.index()].trim(), number.value());
        })) {
      outline.target = parse_target_id(name_of_isa_version(version[0], version[1], version[2]));
      return;
    }
  }
  if (device) outline.target = target_id_of(*device);
}

class OutlineReader {
 public:
  explicit OutlineReader(Outline& outline) : outline_(outline) {}

  void read(StringRef code, StringRef original) {
    if (yaml_ != nullptr) return read_yaml(code);
    code = code.trim();
    if (code.empty()) return read_comment(original.trim());
    in_info_ = false;
    std::string_view rest = code;
    std::string_view word = take_symbol(rest);
    if (rest.starts_with(':')) {
      rest.remove_prefix(1);
      word = take_symbol(rest);
    }
    const StringRef operands = StringRef(rest).trim();
    if (follow_conditions(word, operands)) return;
    if (operands.starts_with("=") && !operands.starts_with("=="))
      return assign(word, operands.drop_front());
    if (word.starts_with('.')) return read_directive(word, operands);
    read_instruction(word, operands);
  }

 private:
  struct Condition {
    bool holds;  ///< With all those around it.
    bool was_taken;
  };

  [[nodiscard]] bool is_assembled() const {
    return conditions_.empty() || conditions_.back().holds;
  }

  /// True if the line is dealt with: it steers the assembler, or is not assembled where it stands.
  bool follow_conditions(std::string_view word, StringRef operands) {
    if (is_one_of(word, {".macro", ".rept", ".irp", ".irpc"})) ++repeat_depth_;
    if (repeat_depth_ > 0) {
      std::string_view rest = operands;
      if (is_one_of(word, {".endm", ".endmacro", ".endr"})) --repeat_depth_;
      if (is_one_of(word, {".set", ".equ"})) outline_.symbols.make_unknowable(take_symbol(rest));
      if (operands.starts_with("=")) outline_.symbols.make_unknowable(word);
      return true;
    }
    if (word.starts_with(".if")) {
      // Inside a skipped branch, no branch is left to take.
      const bool holds = is_assembled() && condition_holds(word, operands);
      conditions_.push_back({holds, holds || !is_assembled()});
    } else if (is_one_of(word, {".else", ".elseif"}) && !conditions_.empty()) {
      Condition& last = conditions_.back();
      last.holds = !last.was_taken && (word == ".else" || condition_holds(word, operands));
      last.was_taken |= last.holds;
    } else if (word == ".endif" && !conditions_.empty()) {
      conditions_.pop_back();
    }
    return !is_assembled();
  }

  [[nodiscard]] bool condition_holds(std::string_view word, StringRef operands) const {
    if (is_one_of(word, {".ifdef", ".ifndef"}))
      return (outline_.symbols.find(operands) != nullptr) == (word == ".ifdef");
    return (outline_.symbols.formula(operands).value != 0) != (word == ".ifeq");
  }

  void assign(std::string_view name, StringRef expression) {
    Formula formula = outline_.symbols.formula(expression.trim());
    if (block_ != nullptr && block_->is_v2)
      block_->fields[std::string(name)] = std::move(formula);
    else
      outline_.symbols.set(name, std::move(formula));
  }

  void read_directive(StringRef word, StringRef operands) {
    std::string_view rest = operands;
    const std::string name(take_symbol(rest));
    if (is_one_of(word, {".set", ".equ", ".equiv"})) {
      assign(name, StringRef(rest).ltrim(" \t,"));
    } else if (word == ".amdhsa_kernel") {
      // LLVM prints this one name without quotes, whatever is in it.
      const bool is_whole = StringRef(rest).trim().empty();
      block_ =
          &outline_.descriptors.emplace_back(DescriptorBlock{is_whole ? name : operands.str()});
    } else if (word == ".amd_kernel_code_t" && !outline_.functions.empty()) {
      block_ =
          &outline_.descriptors.emplace_back(DescriptorBlock{outline_.functions.back().name, true});
    } else if (word.starts_with(".end_amd")) {
      block_ = nullptr;
    } else if (block_ != nullptr && word.consume_front(".amdhsa_")) {
      block_->fields[word.str()] = outline_.symbols.formula(operands);
    } else if (is_one_of(word, {".amdgpu_metadata", ".amd_amdgpu_hsa_metadata"})) {
      yaml_ = &outline_.metadata.emplace_back();
    } else if (word == ".amdgpu_pal_metadata") {
      yaml_ = &outline_.pal_metadata.emplace_back();
    } else if (word == ".amdgpu_hsa_kernel" || (word == ".type" && contains(rest, "function"))) {
      if (outline_.functions.empty() || outline_.functions.back().name != name)
        outline_.functions.push_back({name});
    } else if (word == ".type") {
      outline_.data_symbols.push_back(name);
    } else if (word == ".ident") {
      outline_.target.producer =
          std::max(outline_.target.producer, producer_in(quoted_argument(operands)));
    } else if (word == ".loc") {
      outline_.has_line_table = true;
    }
  }

  void read_instruction(std::string_view mnemonic, StringRef operands) {
    if (mnemonic.starts_with("v_") && operands.contains('.'))
      for (const std::string_view operand : symbols_in(operands))
        outline_.has_half_registers |= operand.ends_with(".l") || operand.ends_with(".h");
    if (outline_.functions.empty()) return;
    FunctionOutline& function = outline_.functions.back();
    function.makes_calls |= is_one_of(mnemonic, {"s_swappc_b64", "s_swap_pc_i64", "s_call_b64"});
    function.accesses_lds |=
        accesses_lds({mnemonic.data(), operands.empty() ? mnemonic.end() : operands.end()});
    if (const auto [before, relocation] = operands.split('@'); relocation.contains("rel")) {
      std::string_view last_operand = before.rsplit(',').second;
      function.references.emplace_back(take_symbol(last_operand));
    }
  }

  void read_comment(StringRef comment) {
    if (!comment.consume_front(";") || outline_.functions.empty()) return;
    const auto [key, value] = comment.trim().split(':');
    if (is_one_of(key, {"Kernel info", "Function info"})) in_info_ = true;
    if (in_info_)
      outline_.functions.back().comments[key.str()] =
          outline_.symbols.formula(value.split(" bytes").first);
  }

  void read_yaml(StringRef line) {
    if (line.ltrim().starts_with(".end_amd"))
      yaml_ = nullptr;
    else
      yaml_->append(line.trim() == "---" || line.trim() == "..." ? "" : line.rtrim()) += '\n';
  }

  Outline& outline_;
  DescriptorBlock* block_ = nullptr;
  std::string* yaml_ = nullptr;
  std::vector<Condition> conditions_;
  int repeat_depth_ = 0;
  bool in_info_ = false;
};

}  // namespace

std::optional<int> Outline::count(const Formulas& formulas, std::string_view key) const {
  const auto found = formulas.find(key);
  return found == formulas.end() ? std::nullopt : as_count(symbols.resolve(found->second));
}

std::optional<int> Outline::count(std::string_view symbol) const {
  return as_count(symbols.resolve(symbol));
}

std::string without_comments(std::string_view text) {
  std::string code(text);
  for (std::size_t at = 0; (at = text.find_first_of("\";/#", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 1;
    if (rest.starts_with('"')) {
      at += std::min(rest.find_first_of("\"\n", 1), rest.size()) + 1;
      continue;
    }
    if (rest.starts_with("/*"))
      length = std::min(rest.find("*/", 2), rest.size() - 2) + 2;
    else if (!rest.starts_with('/') || rest.starts_with("//"))
      length = std::min(rest.find('\n'), rest.size());
    if (length > 1 || !rest.starts_with('/'))
      std::ranges::replace_if(
          std::span(code).subspan(at, length), [](char c) { return c != '\n'; }, ' ');
    at += length;
  }
  return code;
}

Outline read_outline(std::string_view text, const std::optional<Device>& device) {
  const std::string code = without_comments(text);
  Outline outline;
  read_stated_target(code, device, outline);
  outline.symbols.set_target(outline.target.known);
  if (const auto wave32 = line_starting_with(code, ".amdhsa_wavefront_size32"))
    outline.has_wave64_directive =
        StringRef(*wave32).split("size32").second.ltrim().starts_with("0");

  OutlineReader reader(outline);
  for (const auto [line, original] : llvm::zip(lines_of(code), lines_of(text)))
    reader.read(line, original);
  return outline;
}

void mark_dynamic_lds(const Outline& outline, std::span<Kernel> kernels) {
  std::map<std::string_view, const FunctionOutline*> others;
  for (const FunctionOutline& function : outline.functions) others[function.name] = &function;
  std::vector<std::pair<Kernel*, const FunctionOutline*>> own;
  for (Kernel& kernel : kernels)
    if (const auto found = others.extract(kernel.entry_symbol()))
      own.emplace_back(&kernel, found.mapped());
  const bool in_a_callee =
      std::ranges::any_of(others, [](const auto& each) { return each.second->accesses_lds; });
  for (const auto& [kernel, function] : own)
    kernel->uses_dynamic_lds |= kernel->lds_bytes == 0 &&
                                (function->accesses_lds || (function->makes_calls && in_a_callee));
}

}  // namespace gfxocc
