// What the library offers beyond the `pressure` command: shallower looks, and the curve.
#include <gtest/gtest.h>

#include <algorithm>

#include "gfxocc/assessment.hpp"
#include "gfxocc/scan.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr std::string_view parks_a_value = R"(.amdgcn_target "amdgcn-amd-amdhsa--gfx908"
.globl k
.type k,@function
k:
  v_accvgpr_write_b32 a0, v0
again:
  v_accvgpr_read_b32 v1, a0
  ds_read_b128 v[0:3], v1
  s_cbranch_scc0 again
  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 4
  .amdhsa_next_free_sgpr 1
.end_amdhsa_kernel
)";

Kernel look(const PressureOptions& pressure) {
  ScanOptions options{.pressure = pressure};
  options.worker.executable = GFXOCC_PROGRAM;
  return scan({{"k.s", parks_a_value}}, options).kernels.at(0);
}

TEST(PressureDepth, NoneKeepsNothing) {
  EXPECT_EQ(look({}).pressure, nullptr);
  EXPECT_EQ(look({}).spill_code, nullptr);
}

TEST(PressureDepth, SpillsComeWithoutPeaksDeepestLoopFirst) {
  const Kernel kernel = look({.depth = PressureDepth::spills});
  EXPECT_EQ(kernel.pressure, nullptr);
  ASSERT_EQ(spills_of(kernel).size(), 2);
  const auto facts = [](const Spill& spill) {
    return std::tuple(spill.kind, spill.loop_depth, spill.stores, spill.loads, spill.location.line);
  };
  EXPECT_EQ(facts(spills_of(kernel)[0]), std::tuple(SpillKind::agpr, 1, 0, 1, 7));
  EXPECT_EQ(facts(spills_of(kernel)[1]), std::tuple(SpillKind::agpr, 0, 1, 0, 5));
}

TEST(PressureDepth, AKernelIsLocatedWithoutDecodingIt) {
  const Kernel kernel = look({.locate_kernels = true});
  ASSERT_NE(kernel.definition.file, nullptr);
  EXPECT_EQ(kernel.definition.file->name, "k.s");
  EXPECT_EQ(kernel.definition.line, 5);
  EXPECT_EQ(kernel.spill_code, nullptr);
}

TEST(Progress, MovesWithinOneCodeObjectAndNeverGoesBack) {
  std::string listing = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx908\"\n";
  for (const std::string name : {"a", "b", "c", "d"})
    listing += formatted(
        ".text\n.globl {0}\n.type {0},@function\n{0}:\ns_endpgm\n.rodata\n.p2align 6\n"
        ".amdhsa_kernel {0}\n.amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 1\n"
        ".end_amdhsa_kernel\n",
        name);
  std::vector<std::size_t> percents;
  ScanOptions options{.pressure = {.depth = PressureDepth::peaks}};
  options.worker.executable = GFXOCC_PROGRAM;
  options.progress = [&](std::size_t done, std::size_t known) {
    if (percents.empty() || percents.back() != 100 * done / known)
      percents.push_back(100 * done / known);
  };
  ASSERT_EQ(scan({{"k.s", listing}}, options).kernels.size(), 4);
  EXPECT_EQ(percents, (std::vector<std::size_t>{25, 50, 75, 100}));
}

std::vector<std::string> advice_on(std::string_view listing, PressureDepth depth) {
  ScanOptions options{.pressure = {.depth = depth}};
  options.advise = true;
  options.worker.executable = GFXOCC_PROGRAM;
  const Report report = scan({{"k.s", listing}}, options);
  std::vector<std::string> sentences;
  for (const Advice& piece : pieces_of(report.kernels.at(0), /*with_minor=*/true)) {
    sentences.push_back(piece.text());
    sentences.insert(sentences.end(), piece.evidence.begin(), piece.evidence.end());
  }
  return sentences;
}

std::string replaced(std::string text, std::string_view part, std::string_view by) {
  return text.replace(text.find(part), part.size(), by);
}

TEST(PressureDepth, AdviceIsTheSameWhetherOrNotPeaksAreAskedFor) {
  const std::string spilling(parks_a_value);
  const std::string unspilled = replaced(replaced(spilling, "v_accvgpr_write_b32 a0, v0", ""),
                                         "v_accvgpr_read_b32 v1, a0", "");
  const std::string near_a_level = replaced(replaced(unspilled, "free_vgpr 4", "free_vgpr 65"),
                                            "ds_read_b128 v[0:3]", "v_mov_b32 v64");
  // 16 segments for 4: a fault in a kernel without loops, and none in the set-up for a loop.
  const std::string sets_up = replaced(
      unspilled, "again:", "v_lshlrev_b32 v2, 4, v0\nglobal_load_dword v2, v2, s[0:1]\nagain:");
  const std::string straight = replaced(sets_up, "s_cbranch_scc0 again", "");
  for (const std::string& listing : {spilling, near_a_level, sets_up, straight}) {
    const auto sentences = advice_on(listing, PressureDepth::none);
    EXPECT_EQ(sentences, advice_on(listing, PressureDepth::peaks)) << listing;
    EXPECT_EQ(sentences.empty(), listing == sets_up) << listing;
  }
}

TEST(PressureCurve, KeepsThePeakAndItsLineAtAnySize) {
  for (const int most : {1, 2, 3, 100}) {
    const auto pressure = look({.depth = PressureDepth::peaks, .curve_points = most}).pressure;
    ASSERT_EQ(pressure->curve.size(), std::min(most, 5));
    const CurvePoint top = std::ranges::max(pressure->curve, {}, &CurvePoint::total_vgprs);
    EXPECT_EQ(top.total_vgprs, 4);
    EXPECT_EQ(pressure->lines.at(top.line).location.line, 8);
    EXPECT_TRUE(pressure->curve.front().spills);
  }
}

}  // namespace
}  // namespace gfxocc
