// What can be told from the words of machine code, without LLVM's disassembler.
#pragma once

#include <string_view>

#include "gfxocc/target.hpp"

namespace gfxocc::machine {

// These do not know where instructions start. Literals can mislead them, but only to yes.
bool may_call(const Target& target, std::string_view code);
/// To a callee or to data: with a call, or by reading the program counter.
bool may_name_distances(const Target& target, std::string_view code);
bool may_access_lds_or_call(const Target& target, std::string_view code);
/// Into a 32-bit value, and not as the offset of an access.
bool may_add_number(const Target& target, std::string_view code, std::uint32_t number);

/// For gfx6 and gfx7: whether an instruction, reachable or not, accesses LDS.
bool accesses_lds_before_gfx8(std::string_view code);

}  // namespace gfxocc::machine
