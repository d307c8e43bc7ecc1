// What a cure saves, against cycles that are counted on paper, and its laws on random loops.
#include "analysis/cycles/savings.hpp"

#include <gtest/gtest.h>

#include <random>

#include "analysis/cycles/model.hpp"
#include "gfxocc/cycles.hpp"
#include "read/part.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

std::string repeated(int count, std::string_view line) {
  std::string text;
  for (int at = 0; at < count; ++at) (text += line) += '\n';
  return text;
}

/// v1 is `stride` times the lane. A trip also has 24 cycles of comparing and branching.
std::string looping_kernel(int number, std::string_view body, int waves, int stride = 4,
                           std::string_view after = "") {
  return formatted(
      ".text\n.globl k{0}\n.p2align 8\n.type k{0},@function\nk{0}:\nv_mul_u32_u24 v1, {3}, v0\n"
      ".L{0}:\n{1}s_cmp_lg_u32 s6, 0\ns_cbranch_scc1 .L{0}\n{4}s_endpgm\n.size k{0}, .-k{0}\n"
      ".rodata\n.p2align 6\n.amdhsa_kernel k{0}\n.amdhsa_group_segment_fixed_size {2}\n"
      ".amdhsa_next_free_vgpr 64\n.amdhsa_accum_offset 32\n.amdhsa_next_free_sgpr 16\n"
      ".end_amdhsa_kernel\n",
      number, body, 65536 / waves, stride, after);
}

void with_each_kernel(const std::string& kernels, const std::function<void(KernelCode&)>& use) {
  ScanOptions options{.workgroup_size = 256, .keep_code = true};
  options.worker.executable = GFXOCC_PROGRAM;
  const std::string text = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n" + kernels;
  const Report report = scan({{"k.s", text}}, options);
  ASSERT_FALSE(report.kernels.empty());
  ObjectContext context(report.kernels.front().code->elf, options.pressure);
  for (const Kernel& kernel : report.kernels) {
    KernelCode code(context, kernel, *context.object.function_named(kernel.name.view()));
    use(code);
  }
}

Instructions of_unit(KernelCode& code, ExecutionUnit unit) {
  Instructions found;
  for (const Instruction& each : code.function().instructions)
    if (each.operation->unit() == unit) found.push_back(&each);
  return found;
}

constexpr std::string_view awaited_load = "global_load_dword v2, v1, s[4:5]\ns_waitcnt vmcnt(0)";
constexpr std::string_view plain_add = "v_add_f32 v8, v2, v3";
constexpr std::string_view lds_read = "ds_read_b32 v2, v1";

TEST(Saving, HidingALoadSavesItsLatencyUnlessOtherWavesHideItAlready) {
  const std::string body = repeated(1, awaited_load) + repeated(200, plain_add);
  with_each_kernel(looping_kernel(0, body, 1) + looping_kernel(1, body, 8), [](KernelCode& code) {
    const Saving saving = saving_of(code, {.hidden = of_unit(code, ExecutionUnit::vmem)});
    const bool is_alone = code.kernel.occupancy->waves_per_simd == 1;
    EXPECT_NEAR(*saving.share, is_alone ? 796.0 / 1628 : 0, 0.01);
    EXPECT_EQ(saving.is_minor, !is_alone);
  });
}

TEST(Saving, IsNotMinorIfItWouldMatterWithHalfTheWaves) {
  const std::string body = repeated(1, awaited_load) + repeated(120, plain_add);
  with_each_kernel(looping_kernel(0, body, 4), [](KernelCode& code) {
    const Saving saving = saving_of(code, {.hidden = of_unit(code, ExecutionUnit::vmem)});
    EXPECT_LT(*saving.share, minor_share);
    EXPECT_FALSE(saving.is_minor);
  });
}

TEST(Saving, FourLoadsThatAreIssuedTogetherOrMergedWaitOnce) {
  const std::string body =
      repeated(4, formatted("{}\nglobal_store_dword v1, v2, s[8:9]", awaited_load));
  with_each_kernel(looping_kernel(0, body, 1), [](KernelCode& code) {
    Instructions loads = of_unit(code, ExecutionUnit::vmem);
    std::erase_if(loads, [](auto* each) { return each->operation->result_count == 0; });
    EXPECT_NEAR(*saving_of(code, {.issued_together = {loads}}).share, 0.73, 0.04);
    EXPECT_NEAR(*saving_of(code, {.merged = {loads}}).share, 0.73, 0.04);
  });
}

TEST(Saving, AStreamOfSixteenBytesALaneWaitsAQuarterAsOften) {
  with_each_kernel(looping_kernel(0, repeated(1, awaited_load), 1), [](KernelCode& code) {
    EXPECT_NEAR(*saving_of(code, {.widened = of_unit(code, ExecutionUnit::vmem)}).share,
                600.0 / 828, 0.01);
  });
}

TEST(Saving, AConflictCountsOnlyWhereLdsIsTheBusiestPipe) {
  const std::string reads = repeated(16, lds_read) + "s_waitcnt lgkmcnt(0)\n";
  const std::string kernels =
      looping_kernel(0, reads, 8, 16) + looping_kernel(1, reads + repeated(600, plain_add), 8, 16);
  with_each_kernel(kernels, [](KernelCode& code) {
    const Saving saving = saving_of(code, {.ideal = of_unit(code, ExecutionUnit::lds)});
    EXPECT_NEAR(*saving.share, code.kernel.name.view() == "k0" ? 0.75 : 0, 0.03);
  });
}

TEST(Saving, CheaperAndFewerInstructionsSaveTheirCycles) {
  with_each_kernel(looping_kernel(0, repeated(100, "v_exp_f32 v8, v2"), 4), [](KernelCode& code) {
    Instructions all = of_unit(code, ExecutionUnit::valu);
    EXPECT_NEAR(*saving_of(code, {.simplified = all}).share, 0.75, 0.02);
    all.resize(all.size() / 2);
    EXPECT_NEAR(*saving_of(code, {.removed = all}).share, 0.5, 0.02);
  });
}

TEST(Saving, TwiceTheWavesHalveALoopThatOnlyWaits) {
  with_each_kernel(looping_kernel(0, repeated(1, awaited_load), 2), [](KernelCode& code) {
    EXPECT_NEAR(*saving_of(code, {.waves_per_simd = 4}).share, 0.5, 0.02);
    EXPECT_NEAR(*saving_of(code, {.waves_per_simd = 2.5}).share, 0.2, 0.02);
  });
}

TEST(Saving, AFaultBehindTheHotLoopIsMinor) {
  const std::string kernel =
      looping_kernel(0, repeated(300, plain_add), 1, 16, repeated(8, lds_read));
  with_each_kernel(kernel, [](KernelCode& code) {
    EXPECT_TRUE(saving_of(code, {.ideal = of_unit(code, ExecutionUnit::lds)}).is_minor);
  });
}

TEST(Saving, AnUnknownAddressHasNoShareAndIsNeverMinor) {
  const std::string body = repeated(1, awaited_load) + "ds_read_b32 v3, v2\n";
  with_each_kernel(looping_kernel(0, body, 1), [](KernelCode& code) {
    const Saving saving = saving_of(code, {.ideal = of_unit(code, ExecutionUnit::lds)});
    EXPECT_FALSE(saving.share);
    EXPECT_FALSE(saving.is_minor);
  });
}

TEST(Saving, AProfileGivesTheShareOfTheMeasuredStall) {
  with_each_kernel(looping_kernel(0, repeated(1, awaited_load), 1), [](KernelCode& estimated) {
    // Every instruction takes its turn, and the wait 16 cycles more: half of a trip.
    MeasuredFunction function;
    for (const Instruction& each : estimated.function().instructions) {
      const double stall = each.operation->unit() == ExecutionUnit::wait ? 16 : 0;
      const double hits =
          &each == estimated.function().instructions.data() || each.operation->flow == Flow::end
              ? 1
              : 1000;
      function.instructions[each.address - estimated.symbol.address] = {
          .hits = hits, .time = hits * (4 + stall), .stall = hits * stall};
    }
    Kernel kernel = estimated.kernel;
    kernel.measured = std::make_shared<const MeasuredCode>(
        MeasuredCode{.functions = {{"k0", std::make_shared<const MeasuredFunction>(function)}}});
    KernelCode code(estimated.context, kernel, estimated.symbol);
    const Saving saving = saving_of(code, {.hidden = of_unit(code, ExecutionUnit::vmem)});
    EXPECT_TRUE(saving.is_measured);
    EXPECT_NEAR(*saving.share, 0.5, 0.01);
  });
}

/// Waves that leave one fault sooner may meet at the next pipe, so the law has a tolerance.
TEST(SavingLaws, RemovingAFaultAddsAtMostATenth) {
  constexpr auto pieces = std::to_array<std::string_view>(
      {plain_add, plain_add, "v_exp_f32 v8, v2", "s_add_u32 s8, s8, 1", "s_barrier", lds_read,
       "ds_write_b64 v1, v[4:5]", "global_load_dword v2, v1, s[4:5]",
       "global_store_dword v1, v2, s[4:5]", "s_waitcnt vmcnt(0)", "s_waitcnt vmcnt(2)",
       "s_waitcnt lgkmcnt(0)", "v_mfma_f32_32x32x8_f16 a[0:15], v[4:5], v[6:7], a[0:15]"});
  std::mt19937 random(1);  // NOLINT(*-msc51-cpp,*-msc32-c,*-random-generator-seed)
  std::string kernels;
  for (int number = 0; number < 150; ++number) {
    std::string body;
    for (auto left = 2 + (random() % 20); left > 0; --left) {
      const std::string_view piece = pieces.at(random() % pieces.size());
      body += repeated(static_cast<int>(1 + (random() % 6)), piece);
    }
    const int waves = 1 << (random() % 4);
    kernels += looping_kernel(number, body, waves, 8 << (random() % 5));
  }
  with_each_kernel(kernels, [](KernelCode& code) {
    CycleModel& model = *model_of(code);
    const double before = model.per_trip(0, model.as_launched());
    const Instructions lds = of_unit(code, ExecutionUnit::lds);
    const Instructions vmem = of_unit(code, ExecutionUnit::vmem);
    for (const Remedy& remedy :
         std::vector<Remedy>{{.ideal = lds},
                             {.ideal = vmem},
                             {.hidden = vmem},
                             {.issued_together = {vmem}},
                             {.removed = lds},
                             {.removed = vmem},
                             {.simplified = of_unit(code, ExecutionUnit::valu)}}) {
      const SteadyState after =
          run_simd(model.prices(0, model.as_launched(), alterations_of(remedy)),
                   model.residents(model.as_launched()), model.rules().shared);
      EXPECT_LE(after.per_trip, before * 1.1) << code.kernel.name.view();
      EXPECT_LE(after.busy.busiest(), 1 + 1e-9);
      const double share = saving_of(code, remedy).share.value_or(0);
      EXPECT_TRUE(share >= 0 && share <= 1);
    }
  });
}

}  // namespace
}  // namespace gfxocc::machine
