// Sorts what the rules found into what is shown, what is minor and what the user has silenced.
#include "advise/coverage.hpp"
#include "advise/rules.hpp"
#include "gfxocc/assessment.hpp"

namespace gfxocc {

void advising::assess(Kernel& kernel, CodeFacts& code, std::span<const Trial> trials, Reach reach) {
  Assessment assessment;
  if (kernel.assessment) {
    assessment.ignored_codes = kernel.assessment->ignored_codes;
    assessment.instantiations = kernel.assessment->instantiations;
  }
  if (kernel.occupancy) {
    const Subject s{kernel, code, trials, reach};
    Pieces shown;
    for (Advice& piece : apply_rules(s)) {
      if (std::ranges::count(assessment.ignored_codes, piece.code) > 0)
        ++assessment.ignored_pieces;
      else
        (piece.is_minor ? assessment.minor : shown).push_back(std::move(piece));
    }
    assessment.gaps = find_gaps(s);
    kernel.advice = std::make_shared<const Pieces>(std::move(shown));
  } else {
    assessment.gaps = {{GapCode::waves,
                        "Not judged: anything, because the input does not tell how many waves fit. "
                        "Pass the code object, or name the target with -t."}};
  }
  kernel.assessment = std::make_shared<const Assessment>(std::move(assessment));
}

std::vector<Advice> pieces_of(const Kernel& kernel, bool with_minor) {
  std::vector<Advice> pieces = kernel.advice ? *kernel.advice : std::vector<Advice>();
  if (with_minor)
    for (const Advice& piece : minor_advice_of(kernel)) pieces.push_back(piece);
  return pieces;
}

}  // namespace gfxocc
