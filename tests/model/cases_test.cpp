// Answers that follow from the rules of docs/model.md. published_test.cpp has the measured ones.
#include <gtest/gtest.h>

#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/names.hpp"

namespace gfxocc {
namespace {

static_assert(occupancy(make_unit("gfx942"), {.vgprs = 92, .agprs = 32}).workgroups == 4);
static_assert(Compiler(make_unit("gfx1010")).answer({.vgprs = 48}).waves == 20);

struct Case {
  const char* target;
  Usage usage;
  int workgroups;
  double waves;
  int llvm22;
  Limiters limited_by;
};

using enum Limiter;

// clang-format off
const auto cases = std::to_array<Case>({
    {"gfx942",  {.sgprs = 106, .workgroup_size = 64},                     24, 6,    7, {sgprs}},
    {"gfx950",  {.sgprs = 76, .workgroup_size = 1024},                     2, 8,    8, {wave_slots}},
    {"gfx90a",  {.vgprs = 64, .sgprs = 76, .workgroup_size = 1024},        2, 8,    8, {wave_slots}},
    {"gfx90a",  {.lds_bytes = 65536},                                      1, 1,    1, {lds}},
    {"gfx90a",  {.workgroup_size = 64},                                   32, 8,    8, {wave_slots}},
    {"gfx90a",  {.workgroup_size = 128},                                  16, 8,    8, {wave_slots}},
    {"gfx90a",  {.workgroup_size = 256},                                   8, 8,    8, {wave_slots}},
    {"gfx90a",  {.workgroup_size = 512},                                   4, 8,    8, {wave_slots}},
    {"gfx906",  {.workgroup_size = 128},                                  16, 8,    8, {barriers}},
    {"gfx942",  {.vgprs = 176, .workgroup_size = 384},                     1, 1.5,  2, {vgprs}},
    {"gfx942",  {.lds_bytes = 13000},                                      4, 4,    5, {lds}},
    {"gfx950",  {.lds_bytes = 54000},                                      2, 2,    3, {lds}},
    {"gfx950",  {.vgprs = 128, .lds_bytes = 32768},                        4, 4,    4, {vgprs, lds}},
    {"gfx1030", {.vgprs = 209, .lds_bytes = 37888},                        2, 4,    4, {vgprs}},
    {"gfx1100", {.lds_bytes = 26112, .workgroup_size = 128},               4, 4,    5, {lds}},
    {"gfx1100", {.lds_bytes = 40960, .workgroup_size = 128},               3, 3,    3, {lds}},
    {"gfx1103", {.vgprs = 128},                                            4, 8,    8, {vgprs}},
    {"gfx1151", {.vgprs = 8, .sgprs = 102, .workgroup_size = 128},        16, 16,  16, {wave_slots}},
});
// clang-format on

Kernel calculated(const char* target, const Usage& usage, Llvm llvm = Llvm::v22) {
  return calculate({.target = target,
                    .vgprs = usage.vgprs,
                    .agprs = usage.agprs,
                    .sgprs = usage.sgprs,
                    .lds_bytes = usage.lds_bytes,
                    .workgroup_size = Range{usage.workgroup_size, usage.workgroup_size},
                    .llvm = llvm});
}

std::string note_of(const Kernel& kernel, std::string_view code) {
  for (const Note& note : notes(kernel))
    if (note.code == code) return note.text;
  return "";
}

bool says(const Kernel& kernel, std::string_view code, std::string_view words = "") {
  const std::string text = note_of(kernel, code);
  return !text.empty() && text.find(words) != std::string::npos;
}

TEST(Hardware, GivesWhatItsRulesSay) {
  for (const Case& known : cases) {
    SCOPED_TRACE(&known - cases.data());
    const Kernel kernel = calculated(known.target, known.usage);
    EXPECT_EQ(kernel.occupancy->workgroups, known.workgroups);
    EXPECT_EQ(kernel.occupancy->waves_per_simd, known.waves);
    EXPECT_EQ(kernel.occupancy->limited_by, known.limited_by);
    EXPECT_EQ(kernel.compiler.waves, known.llvm22);
  }
}

TEST(Hardware, CuModeHalvesTheUnit) {
  const Usage usage{.lds_bytes = 40960, .workgroup_size = 128};
  EXPECT_EQ(level(make_unit("gfx1100", {.cu_mode = true}), usage).workgroups, 1);
  EXPECT_EQ(level(make_unit("gfx1100", {.cu_mode = true}), usage).waves_per_simd, 2);
  EXPECT_EQ(make_unit("gfx1250", {.cu_mode = true}).simds, 4);
}

TEST(Hardware, FirstRdnaHasTwentySlotsAnd256Vgprs) {
  EXPECT_EQ(level(make_unit("gfx1010"), {.vgprs = 48}).waves_per_simd, 20);
  EXPECT_EQ(level(make_unit("gfx1010", {.wave_size = 64}), {.vgprs = 48}).waves_per_simd, 10);
  EXPECT_TRUE(occupancy(make_unit("gfx1010"), {.vgprs = 256}).launchable());
  EXPECT_FALSE(occupancy(make_unit("gfx1010"), {.vgprs = 257}).launchable());
}

TEST(Hardware, NamesWhyAKernelCannotLaunchAndTheWayOut) {
  const auto failure = [](const Usage& usage) { return occupancy(make_unit("gfx942"), usage); };
  EXPECT_EQ(failure({.vgprs = 257}).next->needs.vgprs, 256);
  EXPECT_EQ(failure({.agprs = 257}).next->needs.agprs, 256);
  EXPECT_EQ(failure({.sgprs = 109}).next->needs.sgprs, 108);
  EXPECT_EQ(failure({.lds_bytes = 65537}).next->needs.lds_bytes, 65536);
  const Occupancy both = failure({.vgprs = 200, .workgroup_size = 2048});
  EXPECT_EQ(both.limited_by, (Limiters{vgprs, workgroup_size}));
  EXPECT_EQ(both.next->needs.workgroup_size, 1024);
  EXPECT_EQ(both.next->needs.total_vgprs, 128);
  EXPECT_FALSE(both.keeps);
}

TEST(Compiler, RangesOfSizesGiveLlvmsEstimateAndNotTheTrueExtremes) {
  const Compiler gfx942(make_unit("gfx942"));
  EXPECT_EQ(gfx942.waves_by_workgroup(0, {1, 1024}), (Range{8, 8}));
  EXPECT_EQ(gfx942.waves_by_workgroup(0, {320, 320}), (Range{7, 8}));
  EXPECT_EQ(gfx942.waves_by_workgroup(0, {513, 1024}), (Range{6, 8}));
  EXPECT_EQ(gfx942.waves_by_workgroup(16384, {1, 256}), (Range{1, 4}));
  EXPECT_EQ(gfx942.waves_by_workgroup(21504, {64, 704}).max, 6);
  EXPECT_EQ(gfx942.waves_by_workgroup(21504, {640, 640}).max, 8);
  EXPECT_EQ(Compiler(make_unit("gfx900")).waves_by_workgroup(0, {1, 1024}), (Range{7, 10}));
}

TEST(Compiler, Llvm23CountsTheTrapHandlerAndTheLdsGranule) {
  const auto waves = [](const char* target, const Usage& usage) {
    return calculated(target, usage, Llvm::v23).compiler.waves;
  };
  EXPECT_EQ(waves("gfx90a", {.sgprs = 80}), 8);
  EXPECT_EQ(waves("gfx90a", {.sgprs = 81}), 7);
  EXPECT_EQ(waves("gfx90a", {.sgprs = 97}), 6);
  EXPECT_EQ(waves("gfx942", {.lds_bytes = 13000}), 4);
}

// The sizes are those of llvm/llvm-project#223185, and the granules those of #219495.
TEST(Compiler, Llvm24HasTheHardwaresLds) {
  const auto waves = [](const char* target, ByteCount lds_bytes, Llvm llvm) {
    return calculated(target, {.lds_bytes = lds_bytes}, llvm).compiler.waves;
  };
  EXPECT_EQ(waves("gfx600", 32768, Llvm::v23), 1);
  EXPECT_EQ(waves("gfx600", 32768, Llvm::v24), 2);
  // Three workgroups of 43520 bytes fit into 128 KiB, but only two of 44032.
  EXPECT_EQ(waves("gfx1100", 43009, Llvm::v23), 6);
  EXPECT_EQ(waves("gfx1100", 43009, Llvm::v24), 4);
}

// As llc 19.1, 20.1, 21.1 and 22.1 print.
TEST(Compiler, EachReleaseHasItsOwnRules) {
  const auto answer = [](int release, const char* target, const CompilerInput& input,
                         int block = 0) {
    return Compiler(make_unit(target), rules_of(release), block).answer(input);
  };
  EXPECT_EQ(answer(19, "gfx900", {}).waves, 8);
  EXPECT_EQ(answer(20, "gfx900", {}).waves, 10);
  const CompilerInput held_by_lds{.vgprs = 10, .lds_bytes = 13000, .workgroup_size = {256, 256}};
  EXPECT_EQ(answer(20, "gfx942", held_by_lds).padded_vgprs, 10);
  EXPECT_EQ(answer(21, "gfx942", held_by_lds).padded_vgprs, 81);
  EXPECT_EQ(answer(20, "gfx1200", {.vgprs = 124}, 16).waves, 10);
  EXPECT_EQ(answer(21, "gfx1200", {.vgprs = 124}, 16).waves, 12);
  EXPECT_EQ(answer(21, "gfx1100", {.sgprs = 74}).sgpr_blocks, 9);
  EXPECT_EQ(answer(22, "gfx1100", {.sgprs = 74}).sgpr_blocks, 0);
  EXPECT_EQ(rules_of(16), Llvm::v19);
  EXPECT_EQ(rules_of(30), Llvm::v24);
}

TEST(Notes, GiveTheReasonForEachDifference) {
  constexpr std::string_view code = "compiler_differs";
  EXPECT_TRUE(says(calculated("gfx942", {.sgprs = 92}), code, "trap handler"));
  EXPECT_TRUE(says(calculated("gfx942", {.lds_bytes = 13000}), code, "13000 take 13312"));
  EXPECT_TRUE(says(calculated("gfx1100", {.vgprs = 150}), code, "whole workgroups"));
  EXPECT_TRUE(says(calculated("gfx600", {.lds_bytes = 32768}), code, "32768 bytes of LDS"));
  EXPECT_TRUE(says(calculate({.target = "gfx942", .dynamic_lds_bytes = 32768}), code, "at launch"));
}

TEST(Notes, NameADisputeOnlyWhereTheResultDependsOnIt) {
  EXPECT_TRUE(says(calculated("gfx906", {}), "disputed_wave_slots", "HIP counts on 8"));
  EXPECT_FALSE(says(calculated("gfx906", {.vgprs = 32}), "disputed_wave_slots"));
  EXPECT_TRUE(says(calculated("gfx1010", {.lds_bytes = 8704, .workgroup_size = 64}),
                   "disputed_lds_granule"));
  EXPECT_FALSE(says(calculated("gfx1010", {.lds_bytes = 8192, .workgroup_size = 64}),
                    "disputed_lds_granule"));
  EXPECT_TRUE(says(calculated("gfx1250", {.workgroup_size = 64}), "disputed_barriers"));
  EXPECT_TRUE(says(calculated("gfx942", {.workgroup_size = 320}), "disputed_wave_placement"));
  EXPECT_TRUE(says(calculated("gfx1310", {}), "provisional_target"));
  EXPECT_TRUE(notes(calculated("gfx942", {.vgprs = 92, .agprs = 32, .lds_bytes = 8960})).empty());
}

TEST(Devices, AreFoundByAnyUsualSpelling) {
  EXPECT_EQ(parse_device("GFX90A:XNACK-").features, "xnack-");
  EXPECT_EQ(parse_device("Fiji").target->name, "gfx803");
  EXPECT_EQ(parse_device("AMD Instinct mi300x").product->compute_units, 304);
  EXPECT_EQ(parse_device("radeon rx7900-xtx").target->name, "gfx1100");
  EXPECT_THROW(parse_device("gfx9000"), UsageError);
  EXPECT_THROW(parse_device("gfx90a:xnack"), UsageError);
  for (const Product& product : products) {
    EXPECT_EQ(parse_device(product.name).target->name, product.target);
    EXPECT_EQ(parse_device(product.name).product->compute_units, product.compute_units);
  }
}

TEST(Devices, CooperativeGridCountsUnitsOfOneDevice) {
  EXPECT_EQ(largest_cooperative_grid(calculated("MI300X", {.sgprs = 92, .workgroup_size = 64})),
            28 * 304);
  EXPECT_EQ(largest_cooperative_grid(calculated("MI250X", {})), 8 * 110);
  EXPECT_EQ(
      largest_cooperative_grid(calculated("RX 9070 XT", {.lds_bytes = 8704, .workgroup_size = 64})),
      448);
}

TEST(Names, ShortNameDropsOnlyTheSignature) {
  EXPECT_EQ(short_name("void f<g(int)>(float (*)(int))"), "f<g(int)>");
  EXPECT_EQ(short_name("(anonymous namespace)::f()"), "(anonymous namespace)::f");
  EXPECT_EQ(short_name("f(int) (.intern.12ab)"), "f");
  EXPECT_EQ(short_name("plain"), "plain");
}

}  // namespace
}  // namespace gfxocc
