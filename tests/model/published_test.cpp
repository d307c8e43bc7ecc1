// Figures that others published, each under its source. No GPU is at hand, so these are the only
// evidence for the hardware model that does not come from a compiler.
#include <gtest/gtest.h>

#include <optional>
#include <vector>

#include "gfxocc/analysis.hpp"
#include "gfxocc/banks.hpp"

namespace gfxocc {
namespace {

/// A figure that the source does not give is absent. `llc22` is what llc 22 prints for the counts.
struct Residency {
  const char* target;
  Usage usage;
  std::optional<int> workgroups;
  std::optional<double> waves_per_simd;
  std::optional<Limiter> limiter;
  int llc22;
};

Kernel kernel_with(const char* target, const Usage& usage) {
  return calculate({.target = target,
                    .vgprs = usage.vgprs,
                    .agprs = usage.agprs,
                    .sgprs = usage.sgprs,
                    .lds_bytes = usage.lds_bytes,
                    .workgroup_size = Range{usage.workgroup_size, usage.workgroup_size}});
}

void expect_residency(const char* source, const std::vector<Residency>& figures) {
  for (const Residency& figure : figures) {
    SCOPED_TRACE(testing::Message() << source << ", row " << &figure - figures.data());
    const Kernel kernel = kernel_with(figure.target, figure.usage);
    const Occupancy& found = *kernel.occupancy;
    EXPECT_EQ(found.workgroups, figure.workgroups.value_or(found.workgroups));
    EXPECT_EQ(found.waves_per_simd, figure.waves_per_simd.value_or(found.waves_per_simd));
    EXPECT_TRUE(!figure.limiter || found.limited_by.has(*figure.limiter));
    EXPECT_EQ(kernel.compiler.waves, figure.llc22);
  }
}

// clang-format off
TEST(PublishedOccupancy, MeasuredOnHardware) {
  using enum Limiter;
  // A cooperative launch hung, since 28 of 32 blocks were resident.
  expect_residency("ROCm/rocm-systems#10618", {
      {"gfx942", {.sgprs = 92, .workgroup_size = 64}, 28, 7, sgprs, 8},
      {"gfx942", {.sgprs = 106},                      {}, 6, sgprs, 7}});
  // The counters of an MI250 gave 49.92%, 12.49% and 98.91% of the wave slots.
  expect_residency("ROCm Compute Profiler's manual, 'Occupancy limiters example'", {
      {"gfx90a", {.vgprs = 122, .sgprs = 68},                         4,  4, vgprs, 4},
      {"gfx90a", {.vgprs = 96, .sgprs = 80, .lds_bytes = 65536},      1,  1, lds,   1},
      {"gfx90a", {.vgprs = 64, .sgprs = 76, .workgroup_size = 1024},  {}, 8, {},    8}});
  // An MI210 had 103 waves in its 3328 slots.
  expect_residency("amd/HPCTrainingExamples, rocprof-compute/2-LDSOccupancyLimit", {
      {"gfx90a", {.lds_bytes = 65536, .workgroup_size = 64}, 1, 0.25, lds, 1}});
  // 448, 352 and 128 blocks were resident on 32 WGPs.
  expect_residency("iiyyll01lin/yy-peps, results/hip_occupancy_census/gfx1201.json", {
      {"gfx1201", {.lds_bytes = 8704, .workgroup_size = 64},  14, 7,   lds, 8},
      {"gfx1201", {.lds_bytes = 10752, .workgroup_size = 64}, 11, 5.5, lds, 6},
      {"gfx1201", {.lds_bytes = 32768, .workgroup_size = 64}, 4,  2,   lds, 2}});
  expect_residency("ROCm/rocm-libraries#12363", {
      {"gfx1151", {.vgprs = 8, .sgprs = 66, .lds_bytes = 40960, .workgroup_size = 128}, 3, 3, lds, 3}});
  // The source gives the granule of 1280 bytes that it found, and no workgroup size.
  expect_residency("AMD-AGI/GEAK, notes on Gluon's LDS layouts", {
      {"gfx950", {.lds_bytes = 32768}, 4, {}, lds, 5}});
  // An MI300A refused the launch.
  expect_residency("kokkos/kokkos#9402", {
      {"gfx942", {.vgprs = 132, .workgroup_size = 1024}, 0, 0, vgprs, 3}});
}

TEST(PublishedOccupancy, StatedByAmdOrItsMaintainers) {
  using enum Limiter;
  expect_residency("ROCm/rocm-systems#11431", {
      {"gfx950", {.sgprs = 76, .workgroup_size = 1024}, 2, 8, {},    8},
      {"gfx950", {.sgprs = 92, .workgroup_size = 1024}, 1, 4, sgprs, 8}});
  expect_residency("ROCm Blogs, 'Occupancy Math on the AMD MI355X GPU (CDNA4)'", {
      {"gfx950", {.vgprs = 128, .sgprs = 50, .lds_bytes = 32768}, 4,  4, {},    4},
      {"gfx950", {.vgprs = 100},                                  {}, 4, vgprs, 4}});
  expect_residency("ROCm/rocm-libraries#11665", {
      {"gfx1151", {.vgprs = 8, .sgprs = 102, .workgroup_size = 128}, {}, 16, wave_slots, 16}});
  expect_residency("ROCm/rocm-libraries#9708",             {{"gfx1100", {.vgprs = 150}, 4,  8,  vgprs,      9}});
  // The source gives the size of the register file; 128 VGPRs tell it from gfx1100's.
  expect_residency("ROCm/rocm-libraries#9700",             {{"gfx1103", {.vgprs = 128}, {}, 8,  vgprs,      8}});
  expect_residency("ROCm/rocm-libraries#9703",             {{"gfx1201", {},             {}, 16, wave_slots, 16}});
  expect_residency("GPUOpen-Tools/radeon_gpu_profiler#86", {{"gfx1010", {},             {}, 20, wave_slots, 20}});
  expect_residency("ROCm/ROCR-Runtime#55",                 {{"gfx900",  {.vgprs = 256}, 1,  1,  vgprs,      1}});
}

TEST(PublishedOccupancy, WorkedOutInReports) {
  using enum Limiter;
  expect_residency("openxla/xla#47468", {
      {"gfx942", {.vgprs = 5, .agprs = 128}, 3, 3,   vgprs,      3},
      {"gfx942", {.workgroup_size = 320},    6, 7.5, wave_slots, 8}});
  expect_residency("ROCm/rocm-libraries#11055", {{"gfx1201", {.vgprs = 192}, 4, 8, {}, 8}});
}
// clang-format on

TEST(PublishedOccupancy, KernelsThatWereSeenToRun) {
  // spiritbuun/buun-llama-cpp#108, although HIP answered that no block fits.
  EXPECT_TRUE(kernel_with("gfx1030", {.vgprs = 209, .lds_bytes = 37888}).occupancy->launchable());
  // kokkos/kokkos#9402: the kernel that was refused with 1024 threads.
  EXPECT_TRUE(kernel_with("gfx942", {.vgprs = 132, .workgroup_size = 512}).occupancy->launchable());
}

/// One LDS instruction on one chip.
struct Probe {
  const char* target;
  const char* mnemonic;
  int wave_size = 64;

  template <class Address>
  [[nodiscard]] BankCost cost(Address address) const {
    const LdsInstruction access = *lds_instruction(mnemonic);
    return bank_cost(*bank_rule(*find_target(target), access), access,
                     lane_addresses(wave_size, address));
  }

  /// The first `lanes` lanes, `stride` bytes apart.
  [[nodiscard]] BankCost strided(int stride, int lanes = most_lanes) const {
    return cost(
        [&](int lane) { return lane < lanes ? std::optional(lane * stride) : std::nullopt; });
  }

  /// Two lanes on one bank conflict only if they are served together.
  [[nodiscard]] bool serves_together(int one, int other) const {
    return cost([&](int lane) {
             return lane == one || lane == other ? std::optional(lane * 256) : std::nullopt;
           }).ways > 1;
  }
};

using Pairs = std::vector<std::pair<int, int>>;

/// Each pair is a stride in bytes, and what the conflict counter gave for it.
void expect_conflict_cycles(const Probe& probe, const Pairs& figures) {
  for (const auto& [stride, cycles] : figures)
    EXPECT_EQ(probe.strided(stride).extra_cycles, cycles)
        << probe.target << ' ' << probe.mnemonic << ", stride " << stride;
}

/// Pairs of lanes that conflicted on one bank, and pairs that did not.
void expect_groups(const Probe& probe, const Pairs& together, const Pairs& apart) {
  for (const Pairs* pairs : {&together, &apart})
    for (const auto& [one, other] : *pairs)
      EXPECT_EQ(probe.serves_together(one, other), pairs == &together)
          << probe.target << ' ' << probe.mnemonic << ", lanes " << one << " and " << other;
}

// ROCm/rocprofiler-compute at fad40d7a86ae, docs/tutorial/includes/lds-examples.rst
TEST(PublishedLds, CountersOfAnMi250) {
  const Probe read{"gfx90a", "ds_read_b32"};
  EXPECT_EQ(read.strided(128, 1).cycles, 2);
  EXPECT_EQ(read.strided(128, 2).cycles, 3);
  EXPECT_EQ(read.strided(128, 20).extra_cycles, 19);
}

// clang-format off
// nod-ai/amd-shark-ai at efa471aeef66, docs/empirical-lds/cdna3info.md
TEST(PublishedLds, CountersOfAnMi300) {
  expect_conflict_cycles({"gfx942", "ds_read_b32"},  {{8, 2}, {16, 6}, {32, 14}, {64, 30}, {128, 62}, {512, 62}});
  expect_conflict_cycles({"gfx942", "ds_read_b64"},  {{16, 4}, {64, 28}, {256, 60}, {512, 60}});
  expect_conflict_cycles({"gfx942", "ds_read_b128"}, {{16, 0}, {32, 8}, {256, 56}, {512, 56}});
}

// nod-ai/amd-shark-ai at efa471aeef66, docs/empirical-lds/lds_summary.md
TEST(PublishedLds, LanesThatAreServedTogether) {
  expect_groups({"gfx942", "ds_read_b32"},       {{0, 31}},                            {{0, 32}});
  expect_groups({"gfx942", "ds_read_b64"},       {{0, 15}, {16, 31}},                  {{31, 32}});
  expect_groups({"gfx942", "ds_read_b128"},      {{0, 3}, {0, 20}, {4, 16}, {32, 52}}, {{0, 4}, {0, 12}, {0, 16}, {0, 32}});
  expect_groups({"gfx950", "ds_read_b64"},       {{0, 15}, {0, 16}},                   {{31, 32}});
  expect_groups({"gfx950", "ds_read_b128"},      {{0, 12}, {0, 20}, {12, 24}},         {{0, 32}});
  expect_groups({"gfx1100", "ds_load_b128", 32}, {{0, 3}, {8, 28}, {12, 24}},          {{0, 4}, {0, 16}});
  expect_groups({"gfx1201", "ds_load_b128", 32}, {{0, 3}, {0, 4}},                     {{0, 16}, {0, 20}, {4, 16}, {12, 24}});
}

// HazyResearch/HipKittens at f09e9685c4c6, analysis/paper_experiments/phases/*/phase_results.txt
TEST(PublishedLds, LanesThatAreServedTogetherOnCdna4) {
  expect_groups({"gfx950", "ds_read_b96"},  {{0, 3}, {0, 20}, {4, 16}, {32, 52}},  {{0, 4}, {0, 12}, {0, 24}, {36, 63}});
  expect_groups({"gfx950", "ds_read_b128"}, {{0, 3}, {4, 16}, {32, 52}, {36, 63}}, {{0, 4}, {0, 8}, {0, 16}, {0, 31}});
  expect_groups({"gfx950", "ds_write_b64"}, {{0, 3}, {0, 8}},                      {{0, 24}, {0, 32}, {4, 16}});
}
// clang-format on

// ROCm/gfx950-gluon-tutorials at a447df3f66d4, experiments/lds_throughput_validation. It gives the
// interval for four waves, so these are a quarter of its figures.
TEST(PublishedLds, CyclesOfPaddedTilesOnCdna4) {
  for (const auto& [row_bytes, cycles] : Pairs{{1040, 8}, {1152, 16}, {1280, 32}, {1028, 64}}) {
    const auto address = [row = row_bytes](int lane) { return lane % 16 * row + lane / 16 * 32; };
    EXPECT_EQ((Probe{"gfx950", "ds_read_b128"}.cost(address).cycles), cycles) << row_bytes;
  }
}

// pantheongpu/pantheonsim at c16b75753257, amd/tests/data/lds_bank_conflicts.tsv
TEST(PublishedLds, CountersOfRdna2) {
  EXPECT_EQ((Probe{"gfx1030", "ds_read_b32", 32}.strided(0).extra_cycles), 0);
  EXPECT_EQ((Probe{"gfx1030", "ds_read_b32"}.strided(64, 32).extra_cycles), 15);
  EXPECT_EQ((Probe{"gfx1030", "ds_read_b128", 32}.strided(16).extra_cycles), 0);
  EXPECT_EQ((Probe{"gfx1030", "ds_write_b8", 32}.strided(128).extra_cycles), 31);
  EXPECT_EQ((Probe{"gfx1030", "ds_write_b64"}.strided(256, 20).extra_cycles), 18);
  EXPECT_EQ((Probe{"gfx1030", "ds_write_b128"}.strided(32, 32).extra_cycles), 4);
}

}  // namespace
}  // namespace gfxocc
