// What to say of files that users may well pass, but that hold no AMD GPU registers.
#pragma once

#include <string_view>

namespace gfxocc {
inline constexpr std::string_view sqlite_magic = "SQLite format 3";
inline constexpr std::string_view git_lfs_magic = "version https://git-lfs";
}  // namespace gfxocc

namespace gfxocc::refusals {

inline constexpr std::string_view bitcode =
    "its GPU code is LLVM bitcode, in which registers are not allocated yet; pass the linked "
    "program or library (-fgpu-rdc and OpenMP generate code when they link)";
inline constexpr std::string_view ir_in_folder =
    "it is LLVM IR, in which registers are not allocated yet; name the file itself to have it "
    "compiled";
inline constexpr std::string_view spirv =
    "its GPU code is SPIR-V, in which registers are not allocated yet; build with "
    "--offload-arch=gfxNNN, or pass the pipeline ELF that the driver made of a shader";
inline constexpr std::string_view nvidia =
    "it holds NVIDIA GPU code; pass a build for AMD GPUs (--offload-arch=gfxNNN), or use cuobjdump "
    "--dump-resource-usage";
inline constexpr std::string_view git_lfs =
    "it is a Git LFS pointer, not the file itself; run `git lfs pull`";
inline constexpr std::string_view profile =
    "it is a profile, whose register counts are rounded or wrong; pass the program or library that "
    "was profiled, and this file with --trace";
inline constexpr std::string_view triton_settings =
    "it is Triton's description of a kernel; pass the .hsaco file beside it, or their folder";
inline constexpr std::string_view other_json =
    "it is JSON, but not a scan that gfxocc saved; save one with `gfxocc PATH -o FILE.json`";
inline constexpr std::string_view empty =
    "it is empty; check the build step that should have written it";
inline constexpr std::string_view source =
    "it is source code, and gfxocc reads what a compiler makes of that; pass the object file, or "
    "have it compiled, as in `gfxocc advise -- hipcc -O3 -c FILE`";
inline constexpr std::string_view unrecognised =
    "it holds no AMD GPU code that gfxocc recognises; pass a code object, a program or library "
    "built with --offload-arch=gfxNNN, assembly, LLVM IR or a log of kernel-resource-usage remarks";

}  // namespace gfxocc::refusals
