#include "advise/triton/remedies.hpp"

#include "advise/triton/cures.hpp"

namespace gfxocc::advising::triton {
namespace {

/// For a fault that no option cures: the remedy in Triton's words, or none if its user can do
/// nothing about it.
struct Rewording {
  AdviceCode code;
  std::string_view remedy;
};

constexpr auto rewordings = std::to_array<Rewording>({
    {AdviceCode::strided_global,
     "Let one axis of the block run along the tensor's contiguous axis: load whole rows, or "
     "transpose the tensor beforehand."},
    {AdviceCode::private_array, ""},   // The language has none; only a library's function may.
    {AdviceCode::workgroup_size, ""},  // Other warps need other registers, so nothing follows.
});

void reword(Pieces& pieces) {
  for (const auto& [code, remedy] : rewordings) {
    if (remedy.empty()) take_piece(pieces, {code});
    for (Advice& piece : pieces) {
      if (piece.code != code) continue;
      piece.remedy = remedy;
      piece.edit.clear();
      piece.change = {};
    }
  }
}

/// Triton shares an atomic's result through LDS and barriers, so in the machine code a loop that
/// only waits for a lock looks like work. A lock needs its fence.
void excuse_locks(const Tuning& t, Pieces& pieces) {
  std::erase_if(pieces, [&](const Advice& piece) {
    return piece.code == AdviceCode::device_fence &&
           std::ranges::count(t.program.lock_lines, piece.location.line) != 0;
  });
}

/// PyTorch's Inductor names its kernels `triton_poi_fused_add_0` and the like, or just `triton_`.
bool is_from_inductor(std::string_view name) {
  constexpr std::array kinds{"triton_poi_", "triton_red_", "triton_per_", "triton_tem_",
                             "triton_for_", "triton_spl_", "triton_unk_"};
  return name == "triton_" ||
         std::ranges::any_of(kinds, [&](const char* kind) { return name.starts_with(kind); });
}

/// Its source is generated, so there is nowhere to paste a line.
void address_to_inductor(Advice& piece) {
  if (!piece.change.aligned_arguments.empty()) {
    piece.remedy =
        "Inductor generates this kernel, so change its tensors: pad their last dimension to a "
        "multiple of 16 elements, and do not pass views that start off a 16-byte boundary.";
    return;
  }
  piece.remedy =
      "Inductor generates this kernel and chooses its blocks and options. Let it try more of them, "
      "with TORCHINDUCTOR_MAX_AUTOTUNE=1 and TORCHINDUCTOR_COORDINATE_DESCENT_TUNING=1.";
  if (!piece.edit.empty()) piece.remedy += " It would help if it chose " + piece.edit + ".";
  piece.edit.clear();
}

Pieces cured(Tuning& t) {
  Subject without_trials = t.s;
  without_trials.trials = {};
  Pieces pieces = find_faults(without_trials);
  if (!t.s.now.launchable()) {
    cure_launch(t, pieces);
    return pieces;
  }
  for (const auto cure :
       {cure_spills, cure_narrow_access, cure_late_loads, cure_conflicts, cure_few_waves})
    cure(t, pieces);
  excuse_locks(t, pieces);
  reword(pieces);
  return pieces;
}

}  // namespace

Pieces advise(const Subject& s) {
  Tuning tuning(s);
  Pieces pieces = cured(tuning);
  for (Advice& piece : pieces) {
    if (!piece.edit.empty() && s.kernel.triton && !tuning.is_proved())
      piece.evidence.emplace_back("With `--triton PYTHON`, your Triton builds the change first.");
    if (is_from_inductor(s.kernel.name.view())) address_to_inductor(piece);
  }
  return pieces;
}

std::vector<SourceChange> changes_to_try(const Subject& s) {
  Tuning tuning(s);
  cured(tuning);
  return tuning.wanted();
}

}  // namespace gfxocc::advising::triton
