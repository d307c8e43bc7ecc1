// Each rule adds what it has to say, in any order.
#pragma once

#include <vector>

#include "advise/subject.hpp"

namespace gfxocc::advising {

using Pieces = std::vector<Advice>;

#define GFXOCC_ADVICE(code, rule, summary) void rule(const Subject& s, Pieces& pieces);
#define GFXOCC_CODE_ADVICE(code, rule, summary)
#include "gfxocc/advice_rules.def"  // NOLINT(readability-redundant-declaration)

inline bool includes(const Pieces& pieces, AdviceCode code) {
  return std::ranges::find(pieces, code, &Advice::code) != pieces.end();
}

/// What all the rules have to say, in no order. For Triton, its own remedies replace theirs.
Pieces find_faults(const Subject& s);

/// More waves and earlier loads fill the time in which a wave waits for memory. Where a strided
/// access floods the memory, they only lengthen its queue, so this makes such pieces minor.
void put_strides_first(const Subject& s, Pieces& pieces);

/// Advice on the way to so many waves, as yet without its finding and its remedy.
Advice about_level(const Subject& s, double waves_per_simd);

/// What all the rules have to say, at the user's lines: best first, and the minor pieces last.
Pieces apply_rules(const Subject& s);

/// Sets the kernel's `advice` and `assessment`. Of an earlier assessment it keeps what the scan
/// gave.
void assess(Kernel& kernel, CodeFacts& code, std::span<const Trial> trials = {},
            Reach reach = Reach::worthwhile);

/// A paragraph for each piece, or else why nothing can be gained.
std::vector<std::string> paragraphs_of(const Kernel& kernel, std::span<const Advice> pieces);

/// The compiler settings with which it is worth building the kernel again.
std::vector<SourceChange> settings_to_try(const Kernel& kernel, CodeFacts& code);

}  // namespace gfxocc::advising
