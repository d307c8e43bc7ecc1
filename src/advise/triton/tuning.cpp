#include "advise/triton/tuning.hpp"

#include "advise/spilling.hpp"
#include "advise/trials.hpp"

namespace gfxocc::advising::triton {
namespace {

constexpr int small_matrix = 16;

TritonOptions options_of(const Subject& s) {
  TritonOptions options = s.kernel.triton ? s.kernel.triton->options : TritonOptions();
  if (options.num_warps == 0) options.num_warps = s.unit.waves_in(s.usage.workgroup_size);
  return options;
}

TritonProgram program_of(const Kernel& kernel) {
  return kernel.triton ? kernel.triton->program().value_or(TritonProgram()) : TritonProgram();
}

bool has_mfma(const Unit& unit) { return unit.agprs != AgprFile::none; }

/// On CDNA 4, Triton sets it back to 1.
bool heeds_kpack(const Unit& unit) {
  return has_mfma(unit) && unit.target->architecture != &architectures::cdna4;
}

}  // namespace

Tuning::Tuning(const Subject& subject)
    : s(subject), options(options_of(subject)), program(program_of(subject.kernel)) {}

Builds Tuning::builds_of(const Changes& changes) {
  Builds builds;
  for (const SourceChange& change : changes) {
    if (std::ranges::count(wanted_, change) == 0) wanted_.push_back(change);
    const auto trial = std::ranges::find(s.trials, change, &Trial::change);
    if (trial != s.trials.end() && trial->built.occupancy && trial->built.occupancy->launchable())
      builds.push_back(&*trial);
  }
  return builds;
}

TritonOptions Tuning::options_after(const SourceChange& change) const {
  TritonOptions after = options;
  after.num_warps = change.num_warps.value_or(after.num_warps);
  if (change.num_stages) after.num_stages = change.num_stages;
  if (const auto waves = change.min_waves_per_eu) after.waves_per_eu = *waves == 1 ? 0 : *waves;
  for (const auto& [name, value] : change.triton_options)
    (name == "kpack" ? after.kpack : after.matrix_instr_nonkdim) = std::get<int>(value);
  return after;
}

int Tuning::vgpr_cap(int warps, int waves_per_eu) const {
  return vgprs_allowed(s, threads_of(warps), std::max(waves_per_eu, 1));
}

std::vector<int> Tuning::wave_levels(int warps) const {
  Usage lds_alone{.lds_bytes = s.usage.lds_bytes, .workgroup_size = threads_of(warps)};
  const int least = busiest_simd(s.unit, 1, lds_alone.workgroup_size);
  const int most = busiest_simd(s.unit, level(s.unit, lds_alone).workgroups, threads_of(warps));
  std::vector<int> levels;
  for (int waves = most; waves >= least; --waves)
    if (levels.empty() || vgpr_cap(warps, waves) > vgpr_cap(warps, levels.back()))
      levels.push_back(waves);
  return levels;
}

bool Tuning::can_change_stages() const {
  return options.num_stages && program.pipeline && !program.pipeline->own_stages;
}

Changes Tuning::fewer_stages() const {
  constexpr int most_stages = 8;  // Far more than any LDS holds.
  Changes changes;
  if (can_change_stages())
    for (int stages = std::min(*options.num_stages - 1, most_stages); stages >= 1; --stages)
      changes.push_back({.num_stages = stages});
  return changes;
}

std::optional<SourceChange> Tuning::other_matrix_size() const {
  if (program.dots.empty() || program.has_fixed_layouts) return std::nullopt;
  const auto with = [](int size) {
    return SourceChange{.triton_options = {{"matrix_instr_nonkdim", size}}};
  };
  // WMMA has the one size, and any other leaves the kernel without matrix instructions.
  if (!has_mfma(s.unit))
    return options.matrix_instr_nonkdim > small_matrix ? std::optional(with(0)) : std::nullopt;
  const bool has_choice = std::ranges::any_of(
      program.dots, [](const TritonDot& dot) { return std::min(dot.m, dot.n) > small_matrix; });
  if (!has_choice) return std::nullopt;
  return with(options.matrix_instr_nonkdim == small_matrix ? 0 : small_matrix);
}

Changes Tuning::matrix_options() const {
  Changes changes;
  if (const auto size = other_matrix_size()) changes.push_back(*size);
  if (!program.dots.empty() && !program.has_fixed_layouts && heeds_kpack(s.unit))
    changes.push_back({.triton_options = {{"kpack", options.kpack == 1 ? 2 : 1}}});
  return changes;
}

bool costs_nothing(const Tuning& t, const Trial& trial) {
  return vector_spills(trial.built) <= vector_spills(t.s.kernel) &&
         trial.built.occupancy->waves_per_simd >= t.s.now.waves_per_simd;
}

std::optional<Advice> take_piece(Pieces& pieces, std::initializer_list<AdviceCode> codes) {
  const auto is_wanted = [&](const Advice& piece) {
    return std::ranges::count(codes, piece.code) != 0;
  };
  const auto first = std::ranges::find_if(pieces, is_wanted);
  if (first == pieces.end()) return std::nullopt;
  Advice piece = *first;
  std::erase_if(pieces, is_wanted);
  return piece;
}

}  // namespace gfxocc::advising::triton
