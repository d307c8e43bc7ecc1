// What a listing says outside its instructions: directives, symbols, metadata and the compiler's
// comments. It needs no assembler, so it also works for targets newer than the linked LLVM.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/listings/symbols.hpp"
#include "read/objects/target_id.hpp"

namespace gfxocc {

using Formulas = std::map<std::string, Formula, std::less<>>;

/// An `.amdhsa_kernel` block, or an `.amd_kernel_code_t` of code object v2.
struct DescriptorBlock {
  std::string name;
  bool is_v2 = false;
  Formulas fields;  ///< Without the `.amdhsa_`.
};

struct FunctionOutline {
  std::string name;
  Formulas comments;                    ///< The lines under `; Kernel info:` or `; Function info:`.
  std::vector<std::string> references;  ///< Symbols whose address its code takes.
  bool makes_calls = false;
  bool accesses_lds = false;
};

struct Outline {
  std::string triple = "amdgcn-amd-amdhsa";
  TargetId target;
  Symbols symbols;
  std::vector<DescriptorBlock> descriptors;
  std::vector<FunctionOutline> functions;
  std::vector<std::string> metadata;  ///< YAML, without comments.
  std::vector<std::string> pal_metadata;
  std::vector<std::string> data_symbols;
  bool has_line_table = false;
  bool has_half_registers = false;  ///< Operands such as `v1.h`.
  bool has_wave64_directive = false;
  bool is_disassembly = false;  ///< Its descriptors count the reserved SGPRs with the others.

  [[nodiscard]] std::optional<int> count(const Formulas& formulas, std::string_view key) const;
  [[nodiscard]] std::optional<int> count(std::string_view symbol) const;
};

/// `device` is the target of a listing that names none.
Outline read_outline(std::string_view text, const std::optional<Device>& device);

/// The text with comments blanked out; every line keeps its number.
std::string without_comments(std::string_view text);

/// Without all its machine code, only the text can tell that a kernel uses LDS that it does not
/// declare: by itself, or perhaps in a function that it calls.
void mark_dynamic_lds(const Outline& outline, std::span<Kernel> kernels);

}  // namespace gfxocc
