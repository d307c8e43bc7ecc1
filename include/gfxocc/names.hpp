// Kernels and targets as people refer to them.
#pragma once

#include <string>
#include <string_view>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// A demangled name without `void` and parameters: `sgemm<32, 1>`.
std::string_view short_name(std::string_view demangled);

/// The short name, with the variant's settings if there are any.
std::string display_name(const Kernel& kernel);

/// The target with its features: `gfx90a:xnack-`.
std::string full_target(const Kernel& kernel);

/// The member down to the host object or code object, without the sections and bundle entries
/// inside that: `gemm.o` for `gemm.o!.hip_fatbin!hipv4-amdgcn-amd-amdhsa--gfx942`.
std::string_view object_of(const Kernel& kernel);

/// The file with the member: `libblas.a!gemm.o`.
std::string full_path(const Text& file, const Text& member);

}  // namespace gfxocc
