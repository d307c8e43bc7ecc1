// What each `--help` says before its options, and the examples after them.
#pragma once

namespace gfxocc::cli::help {

struct Text {
  const char* about;
  const char* examples;
};

inline constexpr Text overview{
    R"(gfxocc reads compiled AMD GPU kernels and tells you what to change in them, and on which source
line. It finds register spills, LDS bank conflicts, uncoalesced accesses, loads that wait for each
other, slow arithmetic, and whatever limits occupancy. It needs no GPU and no ROCm.
)",
    R"(Examples:
  gfxocc advise --wg 256 -- hipcc -O3 -c k.hip    what to change, proved with your compiler
  gfxocc advise ~/.triton/cache --triton python   the same for Triton's kernels
  gfxocc cycles k.o -k gemm                       what holds the hot loop back
  gfxocc libblas.so -t MI300X                     list every kernel (`scan` may be left out)
  gfxocc diff before.o after.o                    what an edit did
  gfxocc check build/ --max-spills 0              fail CI when a kernel spills

`gfxocc COMMAND --help` explains a command and lists its options.
Exit status: 0 for success, 1 if `check` fails, 2 for wrong usage, 3 for bad input or no kernel.)"};

inline constexpr Text advise{
    R"(Lists what is worth changing in each kernel, with the most valuable change first. Give it either
compiled files, or `--` and then the command that compiles your kernel. With a command, it also
builds each setting that it proposes and reports the real result. None of your files is changed.
)",
    R"(Examples:
  gfxocc advise --wg 256 -- hipcc -O3 --offload-arch=gfx942 -c gemm.hip
  gfxocc advise gemm.o --wg 16x16           build with -gline-tables-only to get source lines
  gfxocc advise libblas.so -t MI300X --trace kernel_trace.csv
  gfxocc advise -p build src/gemm.hip -f diagnostics
  gfxocc advise ~/.triton/cache --triton python
  gfxocc advise --explain lds_conflict)"};

inline constexpr Text cycles{
    R"(Shows where the cycles go in one trip, which is one pass of a wave through a kernel's hot loop:
how busy each execution unit is, what the wave waits for, and which source lines are the cause.
The figures are estimates, unless --trace gives a thread trace or PC samples.
)",
    R"(Examples:
  gfxocc cycles kernel.hsaco --wg 256       build with -gline-tables-only to get source lines
  gfxocc cycles libblas.so -t gfx942 -k gemm --instructions
  gfxocc cycles app --trace att_output/     measured by rocprofv3 --att
  gfxocc cycles ui_output_agent_1_dispatch_1/code.json)"};

inline constexpr Text pressure{
    R"(Shows where a kernel has the most registers in use, which source lines hold them, what is
spilled, and what each loop does. Use it when a kernel spills, or when its registers limit its waves.
)",
    R"(Examples:
  gfxocc pressure kernel.hsaco              build with -gline-tables-only to get source lines
  gfxocc pressure libblas.so -t gfx942 -k gemm --source-dir ~/blas --instructions
  gfxocc pressure before-allocation.mir --format llvm)"};

inline constexpr Text memory{
    R"(Works out the address that each lane uses in each memory instruction. It reports bank conflicts in
LDS (shared memory) with the padding or swizzle that cures them, and global accesses that are not
coalesced. The answer is surest if you give the workgroup's shape, as in --wg 32x8.
)",
    R"(Examples:
  gfxocc memory kernel.hsaco                build with -gline-tables-only to get source lines
  gfxocc memory libblas.so -t gfx942 -k transpose --wg 32x8 --arg ld=4096
  gfxocc memory libblas.so -o accesses.csv)"};

inline constexpr Text scan{
    R"(Prints a row for each kernel and target, with its registers, LDS and spills. The row also says
how many waves fit on a SIMD, what limits them, and what would let more in. This is the default
command, so you can leave its name out.
)",
    R"(Examples:
  gfxocc libblas.so -t gfx942 --sort waves --top 20
  gfxocc libblas.so --group family --sort worst --exclude rocprim
  gfxocc build/ --spilling
  gfxocc app --wg 256 -o kernels.csv)"};

inline constexpr Text explain{
    R"(Shows how a kernel's occupancy is worked out: how many workgroups its registers, its LDS and the
wave slots each allow, why the compiler's figure may differ, and what would let more waves in.
)",
    R"(Examples:
  gfxocc explain libblas.so -t MI300X -k 'attention<64'
  gfxocc explain kernel.hsaco --wg 512 --dynamic-lds 32k)"};

inline constexpr Text calc{
    R"(Works out how many waves fit on a SIMD, from register counts and LDS that you give. It needs no
file. A count that you leave out is taken not to limit the waves.
)",
    R"(Examples:
  gfxocc calc -t MI300X --vgprs 92 --agprs 32 --lds 8960
  gfxocc calc -t gfx1100 --vgprs 150 --wave 64 --wg 128)"};

inline constexpr Text targets{
    R"(Lists the GPUs that gfxocc knows, with their register files, LDS and wave slots. Given one GPU,
it shows the most registers and LDS that each number of waves allows.
)",
    R"(Examples:
  gfxocc targets
  gfxocc targets "RX 7900 XTX" --wave 64 --wg 128)"};

inline constexpr Text diff{
    R"(Compares two builds. It says of each kernel whether it got better or worse, and which lines and
loops changed. The exit status is 0 whatever changed; to fail a build, use `check`.
)",
    R"(Examples:
  gfxocc diff old/libblas.so new/libblas.so
  gfxocc diff baseline.json build/ -f markdown)"};

inline constexpr Text check{
    R"(Exits with 1 if a kernel cannot launch, breaks a limit that you set, or is worse than in a
baseline. A baseline is a file that records an earlier build; --update-baseline writes it.
)",
    R"(Examples:
  gfxocc check build/libblas.so --max-spills 0 --min-waves 2
  gfxocc check build/libblas.so --baseline occupancy.json --update-baseline
  gfxocc check build/libblas.so --baseline occupancy.json -o findings.sarif)"};

inline constexpr Text sweep{
    R"(Compiles a kernel with every combination of the values that you give, and marks the variants that
are worth timing on a GPU. Put your compile command after `--`. None of your files is changed.
)",
    R"(Examples:
  gfxocc sweep --waves 1..8 --bound 256,512 -- hipcc -c gemm.hip
  gfxocc sweep --set TM=4,8 --set BK=16,32 -- hipcc -c gemm.hip -DTM={TM} -DBK={BK}
  gfxocc sweep kernel.ll -t gfx942 --waves 1..8
  gfxocc sweep ~/.triton/cache/KEY --triton python --set num_warps=4,8 --set num_stages=1,2)"};

}  // namespace gfxocc::cli::help
