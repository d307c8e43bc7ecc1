#pragma once

#include <cstdint>

#include "isa/register_set.hpp"

namespace gfxocc::machine {

struct Operand {
  enum class Kind : std::uint8_t {
    other,
    registers,  ///< Those that count: VGPRs, AGPRs, SGPRs and VCC.
    exec,
    m0,
    null,
    ttmp,
    shared_base,  ///< Where LDS lies among flat addresses.
    constant,     ///< An inline constant or a literal, as its bits.
    field,        ///< A number in the encoding itself, such as an offset, `simm16` or `clamp`.
  };
  // The bits of `modifiers`. Packed instructions have `neg_hi` in the place of `abs`, and in an
  // unpacked one the first source's `op_sel_hi` stands for the result's `op_sel`.
  enum Modifier : std::uint8_t { neg = 1, abs = 2, op_sel = 4, op_sel_hi = 8 };

  RegisterRange registers;
  Kind kind = Kind::other;
  std::uint8_t modifiers = 0;
  std::int32_t number = 0;  ///< Of a TTMP, its own; 1 for `exec_hi`.
  std::int32_t upper = 0;   ///< The upper half of a 64-bit constant.

  [[nodiscard]] constexpr bool is_exec() const { return kind == Kind::exec; }
  [[nodiscard]] constexpr bool is_field() const { return kind == Kind::field; }
  [[nodiscard]] constexpr bool is_number() const { return kind == Kind::constant || is_field(); }

  /// LLVM gives the 16 bits in the encoding of `s_movk_i32` and its kin without their sign.
  [[nodiscard]] constexpr Operand extended(bool is_signed = true) const {
    Operand whole = *this;
    if (is_field()) whole.number = is_signed ? static_cast<std::int16_t>(number) : number & 0xffff;
    return whole;
  }
};

}  // namespace gfxocc::machine
