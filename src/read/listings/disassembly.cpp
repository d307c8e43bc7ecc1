// The text is made into a listing again, and assembled. Where objdump gives an instruction's words
// those are taken, so that neither its version nor its spelling matters.
#include "read/listings/disassembly.hpp"

#include <re2/re2.h>

#include <map>
#include <set>

#include "read/listings/directives.hpp"
#include "read/listings/excerpts.hpp"
#include "read/listings/machine_code.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/unsaid.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;

constexpr std::string_view file_header = "file format elf64-amdgpu";

bool is_branch(StringRef line) { return line.contains("s_branch") || line.contains("s_cbranch"); }

/// objdump prints a local label just as it prints a function.
std::set<std::string> branch_targets(std::span<const std::string_view> lines) {
  static const RE2 named(R"(branch\w*\s+([\w.$]+)(?:.*<([^<>+]+)>)?)");
  std::set<std::string> targets;
  for (const std::string_view line : lines)
    if (std::string operand, comment;
        is_branch(line) && RE2::PartialMatch(line, named, &operand, &comment))
      targets.insert({operand, comment});
  return targets;
}

class Rewriter {
 public:
  /// Without a target nothing can be assembled, and the listing is only read as text.
  Rewriter(std::string_view text, bool is_for_assembler) : is_for_assembler_(is_for_assembler) {
    const std::vector<std::string_view> lines = lines_of(text);
    targets_ = branch_targets(lines);
    for (const std::string_view line : lines) {
      rewrite(line);
      listing += '\n';
    }
    if (is_for_assembler_)
      for (const auto& [name, number] : functions_) declare_function(name);
  }

  std::string listing;  ///< Without encodings, each line keeps its number.
  std::vector<std::string> kernels;

 private:
  void rewrite(StringRef line) {
    static const RE2 label(
        R"(^(?:[0-9a-f]+ )?<(.+)>:\s*$|^\s*([\w.$][^;#"]*?):\s*(?:[;#].*|//.*)?$)");
    std::string bracketed;
    std::string plain;
    if (StringRef section = line; section.consume_front("Disassembly of section ")) {
      in_code_ = section.starts_with(".text");
      listing += formatted(".section .text.{},\"ax\",@progbits", ++sections_);
      next_address_.reset();
    } else if (line.ltrim().starts_with(".amdhsa_") || line.ltrim().starts_with(".end_amdhsa_")) {
      listing += line;
    } else if (in_code_ && RE2::PartialMatch(std::string_view(line), label, &bracketed, &plain)) {
      add_label(bracketed + plain);
    } else if (in_code_) {
      add_instruction(line);
    }
  }

  void add_label(const std::string& name) {
    if (StringRef(name).find_first_of("\"\\") != StringRef::npos) return;
    const bool is_local = name.starts_with(".L") || (!current_.empty() && targets_.contains(name));
    if (!is_local && has_ended_)
      pending_ = name;
    else if (targets_.contains(name) && !next_address_)
      listing += formatted("\"{}\":", name);
  }

  void add_instruction(StringRef line) {
    static const RE2 encoded(R"(//\s*([0-9A-Fa-f]{8,16}):((?: [0-9A-Fa-f]{8})+))");
    std::uint64_t address = 0;
    std::string words;
    const bool has_words =
        RE2::PartialMatch(std::string_view(line), encoded, RE2::Hex(&address), &words);
    if (!has_words && !is_instruction_line(line)) return;
    if (has_words) move_to(address, words.size() / 9 * 4);
    if (!pending_.empty() || current_.empty()) start_function();
    if (has_words && is_for_assembler_)
      for (const StringRef word : llvm::split(StringRef(words).ltrim(), ' '))
        listing += formatted(".long 0x{}\n", word.str());
    else
      listing += line.split('#').first;

    const StringRef mnemonic = line.ltrim();
    if (mnemonic.starts_with("s_endpgm") && (kernels.empty() || kernels.back() != current_))
      kernels.push_back(current_);
    if (!mnemonic.starts_with("s_nop") && !mnemonic.starts_with("s_code_end"))
      has_ended_ = llvm::any_of(std::array{"s_endpgm", "s_setpc", "s_set_pc", "s_branch"},
                                [&](const char* last) { return mnemonic.starts_with(last); });
  }

  void declare_function(const std::string& name) {
    listing += formatted(".type \"{}\",@function\n", name);
  }

  void start_function() {
    const std::string name = pending_.empty() ? "kernel" : std::exchange(pending_, "");
    current_ = stand_in_name(name, functions_[name]++);
    functions_.try_emplace(current_, 1);
    if (!is_for_assembler_) declare_function(current_);
    listing += formatted("\"{}\": ", current_);
  }

  /// Keeps the addresses, which calls count on and the user will look up.
  void move_to(std::uint64_t address, std::uint64_t size) {
    constexpr std::uint64_t largest_offset = 1 << 26;
    if (!next_address_) base_ = address < largest_offset ? 0 : address;
    if (address > next_address_ && address - base_ < largest_offset)
      listing += formatted(".org {}\n", address - base_);
    next_address_ = std::max(next_address_, std::optional(address + size));
  }

  bool is_for_assembler_;
  std::set<std::string> targets_;
  std::map<std::string, std::size_t> functions_;  ///< How often each name has come.
  std::string current_;
  std::string pending_;
  std::optional<std::uint64_t> next_address_;
  std::uint64_t base_ = 0;
  int sections_ = 0;
  bool in_code_ = true;
  bool has_ended_ = true;
};

/// The dump of each file, if there are several.
std::vector<std::string_view> dumps_in(std::string_view text) {
  std::vector<std::string_view> dumps;
  for (std::size_t first = text.find(file_header); first != std::string_view::npos;) {
    const std::size_t next = text.find(file_header, first + 1);
    const std::size_t line_break = next == std::string_view::npos ? next : text.rfind('\n', next);
    const std::size_t cut =
        line_break < first || line_break == std::string_view::npos ? next : line_break;
    dumps.push_back(text.substr(0, cut));
    if (next == std::string_view::npos) break;
    text.remove_prefix(cut);
    first = next - cut;
  }
  return dumps;
}

std::vector<Kernel> disassembled_kernels(const Rewriter& code, const Outline& outline,
                                         const Part& part) {
  std::vector<Kernel> kernels = kernels_of(module_from_directives(outline));
  std::set<std::string> described;
  for (const Kernel& kernel : kernels) described.insert(kernel.name.str());
  for (const std::string& name : code.kernels) {
    if (described.contains(name)) continue;
    Kernel& kernel = kernels.emplace_back(outline.target.new_kernel());
    kernel.name = name;
    if (outline.target.known != nullptr)
      assume_mode(kernel, part.place.options->wave_size, wave_size_of(outline, part));
  }
  return kernels;
}

}  // namespace

bool is_objdump_output(std::string_view text) {
  return contains(text, file_header) || line_starting_with(text, "Disassembly of section .");
}

bool is_disassembly(const Part& part) {
  return contains(part.bytes.view(), file_header) ||
         llvm::any_of(std::array{"s_endpgm", "s_waitcnt ", "s_load_", "v_mov_b32"},
                      [&](const char* common) {
                        return line_starting_with(part.bytes.view(), common).has_value();
                      });
}

void open_disassembly(const Part& part, Contents& contents) {
  if (const auto dumps = dumps_in(part.bytes.view()); dumps.size() > 1) {
    for (const auto [number, dump] : llvm::enumerate(dumps))
      contents.add(part.place.inside(number == 0 ? "" : formatted("#{}", number), part.place.role),
                   part.bytes.within(dump));
    return;
  }
  const LogTarget target(part);
  Rewriter code(part.bytes.view(), target.id().known != nullptr);
  Outline outline = read_outline(code.listing, std::nullopt);
  outline.target = target.id();
  outline.is_disassembly = is_objdump_output(part.bytes.view());
  contents.why_empty = "its instructions hold no s_endpgm, so they are no whole kernel";

  contents.kernels = read_kernel_info(part);
  if (contents.kernels.empty()) {
    contents.kernels = disassembled_kernels(code, outline, part);
    for (Kernel& kernel : contents.kernels) target.note_if_inferred(kernel);
  } else if (contents.kernels.size() == code.kernels.size()) {
    for (auto [kernel, name] : llvm::zip(contents.kernels, code.kernels)) kernel.name = name;
  }
  if (outline.target.known == nullptr) return mark_dynamic_lds(outline, contents.kernels);
  if (code.kernels.empty()) return;
  outline.has_wave64_directive = contents.kernels.front().mode.wave_size == 64;
  contents.code.elf = assemble_code_only(outline, {Bytes(std::move(code.listing)), part.place});
}

}  // namespace gfxocc
