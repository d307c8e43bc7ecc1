// The examples at the foot of each `--help`.
#pragma once

namespace gfxocc::cli::help {

inline constexpr const char* overview = R"(Examples:
  gfxocc libblas.so -t MI300X             a row for each kernel (`scan` may be left out)
  gfxocc advise kernel.hsaco --wg 256     what to change, best first
  gfxocc explain kernel.hsaco -k gemm     each limit of a kernel, with the working
  gfxocc pressure kernel.hsaco            which source lines hold the registers
  gfxocc cycles kernel.hsaco              where a trip of the hot loop goes
  gfxocc calc -t gfx942 --vgprs 132       occupancy from numbers, with no file
  gfxocc targets gfx1100                  register and LDS budgets of each level
  gfxocc check build/ --max-spills 0      fail CI when a kernel spills

`gfxocc COMMAND --help` lists a command's options.
Exit status: 0 done, 1 `check` found something, 2 wrong usage, 3 unreadable input or no kernel.)";

inline constexpr const char* scan = R"(Examples:
  gfxocc libblas.so -t gfx942 --sort waves --top 20
  gfxocc libblas.so --group family --sort worst --exclude rocprim
  gfxocc build/ --spilling
  gfxocc app --wg 256 -o kernels.csv)";

inline constexpr const char* advise = R"(Examples:
  gfxocc advise kernel.hsaco --wg 256       build with -gline-tables-only to get lines
  gfxocc advise libblas.so -t MI300X --trace kernel_trace.csv
  gfxocc advise --wg 256 -- hipcc -O3 --offload-arch=gfx942 -c gemm.hip
  gfxocc advise -p build src/gemm.hip -f diagnostics
  gfxocc advise ~/.triton/cache --triton python
  gfxocc advise --explain lds_conflict)";

inline constexpr const char* explain = R"(Examples:
  gfxocc explain libblas.so -t MI300X -k 'attention<64'
  gfxocc explain kernel.hsaco --wg 512 --dynamic-lds 32k)";

inline constexpr const char* pressure = R"(Examples:
  gfxocc pressure kernel.hsaco              build with -gline-tables-only to get lines
  gfxocc pressure libblas.so -t gfx942 -k gemm --source-dir ~/blas --instructions
  gfxocc pressure before-allocation.mir --format llvm)";

inline constexpr const char* memory = R"(Examples:
  gfxocc memory kernel.hsaco                build with -gline-tables-only to get lines
  gfxocc memory libblas.so -t gfx942 -k transpose --wg 32x8
  gfxocc memory libblas.so -o accesses.csv)";

inline constexpr const char* cycles = R"(Examples:
  gfxocc cycles kernel.hsaco --wg 256       an estimate; -gline-tables-only adds lines
  gfxocc cycles libblas.so -t gfx942 -k gemm --instructions
  gfxocc cycles app --trace att_output/     measured, from rocprofv3 --att
  gfxocc cycles ui_output_agent_1_dispatch_1/code.json)";

inline constexpr const char* calc = R"(Examples:
  gfxocc calc -t MI300X --vgprs 92 --agprs 32 --lds 8960
  gfxocc calc -t gfx1100 --vgprs 150 --wave 64 --wg 128)";

inline constexpr const char* targets = R"(Examples:
  gfxocc targets
  gfxocc targets "RX 7900 XTX" --wave 64 --wg 128)";

inline constexpr const char* diff = R"(Examples:
  gfxocc diff old/libblas.so new/libblas.so
  gfxocc diff baseline.json build/ -f markdown)";

inline constexpr const char* check = R"(Examples:
  gfxocc check build/libblas.so --max-spills 0 --min-waves 2
  gfxocc check build/libblas.so --baseline occupancy.json --update-baseline
  gfxocc check build/libblas.so --baseline occupancy.json -o findings.sarif)";

inline constexpr const char* sweep = R"(Examples:
  gfxocc sweep --set TM=4,8 --set BK=16,32 -- hipcc -c gemm.hip -DTM={TM} -DBK={BK} -o {out}
  gfxocc sweep --waves 1..8 --bound 256,512 -- hipcc -c gemm.hip
  gfxocc sweep kernel.ll -t gfx942 --waves 1..8
  gfxocc sweep ~/.triton/cache/KEY --triton python --set num_warps=4,8 --set num_stages=1,2)";

}  // namespace gfxocc::cli::help
