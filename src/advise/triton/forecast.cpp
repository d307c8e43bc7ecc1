// Twice the warps halve a lane's share of a block. A matrix product is different: the warps split
// its result, and each needs all the rows and columns of the operands that its part touches. The
// registers that the kernel needs now are scaled by how that share changes.
#include "advise/triton/forecast.hpp"

#include "model/compiler_view.hpp"

namespace gfxocc::advising::triton {
namespace {

constexpr int bytes_of_vgpr = 4;

/// Addresses and counters, which a lane has whatever its share.
constexpr int fixed_vgprs = 16;

/// The rows and columns of the result that one warp computes.
struct WarpTile {
  double rows;
  double columns;
  bool is_repeated = false;
};

WarpTile warp_tile(const Tuning& t, const TritonDot& dot, const TritonOptions& options) {
  const bool takes_large = t.s.unit.agprs != AgprFile::none && std::min(dot.m, dot.n) >= 32 &&
                           options.matrix_instr_nonkdim != 16;
  const double instruction = takes_large ? 32 : 16;
  WarpTile tile{dot.m, dot.n};
  for (int warps = options.num_warps; warps > 1; warps /= 2) {
    double& side = dot.is_chained || tile.rows > tile.columns ? tile.rows : tile.columns;
    if (side > instruction)
      side /= 2;
    else
      tile.is_repeated = true;
  }
  return tile;
}

/// The registers of a wave that its blocks fill.
double share_of_wave(const Tuning& t, const TritonOptions& options) {
  if (t.program.dots.empty()) {
    const double block = t.program.largest_block;
    // Warps that find no elements left hold copies.
    return block == 0 ? 1.0 / options.num_warps
                      : std::max<double>(block / options.num_warps, t.s.unit.wave_size);
  }
  double registers = 0;
  for (const TritonDot& dot : t.program.dots) {
    const WarpTile tile = warp_tile(t, dot, options);
    registers += tile.rows * tile.columns +
                 (tile.rows + tile.columns) * dot.k * dot.operand_bytes / bytes_of_vgpr;
  }
  return registers;
}

/// N stages keep the loads of N - 1 trips in LDS. With one, the operands pass through it in turn.
ByteCount lds_of_stages(const TritonPipeline& pipeline, int stages) {
  return stages > 1 ? pipeline.bytes * (stages - 1) : pipeline.largest;
}

/// An operand that is loaded before the loop passes through LDS too, whatever the stages.
double largest_operand(const TritonProgram& program) {
  double bytes = 0;
  for (const TritonDot& dot : program.dots)
    bytes = std::max(bytes, std::max(dot.m, dot.n) * dot.k * dot.operand_bytes);
  return bytes;
}

ByteCount lds_after(const Tuning& t, const SourceChange& change) {
  const ByteCount now = t.s.usage.lds_bytes;
  if (!change.num_stages) return now;
  const ByteCount staged = lds_of_stages(*t.program.pipeline, *t.options.num_stages);
  const ByteCount then = lds_of_stages(*t.program.pipeline, *change.num_stages);
  if (then > staged) return std::max(now, then);
  // With less than the stages would take, Triton did not stage the loads. With far more, something
  // else takes it.
  if (now < staged || now > 2 * staged) return now;
  const double scaled =
      static_cast<double>(now) * static_cast<double>(then) / static_cast<double>(staged);
  return static_cast<ByteCount>(
      std::max(scaled, std::min(largest_operand(t.program), static_cast<double>(now))));
}

}  // namespace

Forecast forecast(const Tuning& t, const SourceChange& change, int demand) {
  const Subject& s = t.s;
  const TritonOptions after = t.options_after(change);
  const int fixed = std::min(demand, fixed_vgprs);
  const double scale = share_of_wave(t, after) / share_of_wave(t, t.options);
  Forecast then{.needed = fixed + static_cast<int>((demand - fixed) * scale),
                .cap = t.vgpr_cap(after.num_warps, after.waves_per_eu),
                .lds_bytes = lds_after(t, change)};

  Usage usage = s.with_vgprs(std::min(then.needed, then.cap));
  usage.workgroup_size = t.threads_of(after.num_warps);
  usage.lds_bytes = then.lds_bytes;
  const bool is_heeded = after.waves_per_eu >= busiest_simd(s.unit, 1, usage.workgroup_size);
  if (is_heeded && (!s.kernel.triton || s.kernel.triton->caps_waves()))
    usage.padded_vgprs = own_compiler_of(s.kernel).min_vgprs(after.waves_per_eu);
  then.waves_per_simd = s.waves_with(usage);
  return then;
}

bool repeats_matrix_work(const Tuning& t, const SourceChange& change) {
  const TritonOptions after = t.options_after(change);
  return after.num_warps > t.options.num_warps &&
         std::ranges::any_of(t.program.dots, [&](const TritonDot& dot) {
           return warp_tile(t, dot, after).is_repeated;
         });
}

}  // namespace gfxocc::advising::triton
