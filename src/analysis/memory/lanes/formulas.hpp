#pragma once

#include "analysis/memory/lanes/algebra.hpp"

namespace gfxocc::machine {

using Sources = std::array<Term, 3>;

/// The result of an instruction that has a formula.
Term apply_formula(Algebra& a, const Meaning& meaning, const Sources& s);

/// `v_bitop3_b32`, and the scalar logic. The first source is the highest bit of a row's number.
Term apply_truth_table(Algebra& a, unsigned table, llvm::ArrayRef<Term> sources);

}  // namespace gfxocc::machine
