// Words that LLVM's disassembler or printer would crash on. Most of them mean nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gfxocc/target.hpp"

namespace llvm {
class MCInst;
}

namespace gfxocc::machine {

/// `words` has at least four.
bool is_unsafe_to_decode(const Target& target, std::span<const std::uint32_t> words);

/// The word to show LLVM in the place of an instruction's second, which means the same.
std::uint32_t safe_second_word(const Target& target, std::uint32_t first, std::uint32_t second);

/// `words` are those of the decoded instruction, whose opcode has this name.
bool is_unsafe_to_print(std::string_view opcode, const llvm::MCInst& instruction,
                        std::span<const std::uint32_t> words);

}  // namespace gfxocc::machine
