// Bank conflicts. Triton lays out LDS itself, so they are advice only where an option is proved to
// remove them. In Gluon the layouts are the author's.
#include "advise/phrases.hpp"
#include "advise/triton/cures.hpp"

namespace gfxocc::advising::triton {
namespace {

/// Of all LDS accesses, weighed by how often they run.
struct BankCycles {
  double all = 0;
  double wasted = 0;
  int unknown_accesses = 0;

  explicit BankCycles(const Memory& memory) {
    for (const LdsAccess& each : memory.lds) {
      if (!each.cost) {
        ++unknown_accesses;
        continue;
      }
      all += each.runs * each.cost->cycles;
      wasted += each.runs * (each.cost->cycles - each.cost->ideal_cycles);
    }
  }

  /// A layout with fewer conflicts may need more accesses, and then gains nothing.
  [[nodiscard]] bool cures(const BankCycles& before) const {
    return wasted <= before.wasted / 2 && before.all - all >= before.wasted / 2 &&
           unknown_accesses <= before.unknown_accesses;
  }
};

void reword_for_gluon(Advice& piece) {
  const bool is_conflict = piece.code == AdviceCode::lds_conflict;
  offer_by_hand(is_conflict ? "Give the buffer a layout that spreads these lanes over the banks: a "
                              "gl.SwizzledSharedLayout with a larger max_phase, or a "
                              "gl.PaddedSharedLayout."
                            : "Make the padding of the buffer's layout a multiple of the access.",
                piece);
}

}  // namespace

void cure_conflicts(Tuning& t, Pieces& pieces) {
  if (t.program.has_fixed_layouts) {
    for (Advice& piece : pieces)
      if (piece.code == AdviceCode::lds_conflict || piece.code == AdviceCode::lds_misaligned)
        reword_for_gluon(piece);
    return;
  }
  take_piece(pieces, {AdviceCode::lds_misaligned});
  std::optional<Advice> advice = take_piece(pieces, {AdviceCode::lds_conflict});
  if (!advice || has_spills_to_cure(pieces)) return;

  // A matrix option that the author has set has a reason that these cycles may not show.
  Changes changes = t.matrix_options();
  std::erase_if(changes, [&](const SourceChange& each) {
    return each.triton_options.contains("kpack") ? t.options.kpack != 1
                                                 : t.options.matrix_instr_nonkdim != 0;
  });
  const BankCycles now(*t.s.code.memory());
  const Trial* best = nullptr;
  double least = now.all;
  for (const Trial* build : t.builds_of(changes)) {
    if (!build->built.memory || !costs_nothing(t, *build)) continue;
    if (const BankCycles then(*build->built.memory); then.cures(now) && then.all < least)
      std::tie(best, least) = std::pair(build, then.all);
  }
  if (best == nullptr) return;
  offer_build(t, *best, *advice);
  advice->outcome = concat(static_cast<int>(100 * (1 - least / now.all)), "% fewer LDS cycles, ",
                           advice->outcome);
  pieces.push_back(std::move(*advice));
}

}  // namespace gfxocc::advising::triton
