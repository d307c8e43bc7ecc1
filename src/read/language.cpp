#include "read/language.hpp"

#include <algorithm>

#include "support/text_file.hpp"

namespace gfxocc {
namespace {

void offer_language(Language language, std::span<Kernel> kernels) {
  for (Kernel& kernel : kernels)
    if (kernel.language == Language::unknown) kernel.language = language;
}

/// Clang before 18 leaves no symbol of HIP's. But it mangles no kernel of OpenCL or OpenMP, and
/// names SYCL's after a type.
bool has_hip_names(std::span<const Kernel> kernels) {
  return std::ranges::any_of(kernels, [](const Kernel& kernel) {
    return kernel.name.view().starts_with("_Z") && !kernel.name.view().starts_with("_ZTS");
  });
}

std::string_view section_named(const Elf& elf, std::string_view name) {
  const auto section = std::ranges::find(elf.sections(), name, &Section::name);
  return section != elf.sections().end() ? section->bytes : std::string_view();
}

/// The producer in its line table, which has only a few strings.
bool is_from_triton(const Elf& elf) {
  using namespace std::string_view_literals;
  const std::string_view strings = section_named(elf, ".debug_str").substr(0, 4096);
  return strings.starts_with("triton\0"sv) || contains(strings, "\0triton\0"sv);
}

/// Triton leaves no mark of its LLVM but the linker's. One of clang is a device library's.
void mark_as_triton(std::optional<int> linker, std::span<Kernel> kernels) {
  offer_language(Language::triton, kernels);
  for (Kernel& kernel : kernels) kernel.producer = linker;
}

}  // namespace

void find_language(const Elf& elf, const Module& module, std::span<Kernel> kernels) {
  const bool is_from_clang = contains(section_named(elf, ".comment"), "clang version");
  if (module.has_hip_symbol || (is_from_clang && has_hip_names(kernels)))
    return offer_language(Language::hip, kernels);
  if (is_from_triton(elf))
    return mark_as_triton(linker_in(section_named(elf, ".comment")), kernels);
  // Every compiler counts its spills.
  const std::vector<KernelMetadata>& described = module.metadata.kernels;
  if (!is_from_clang && !described.empty() &&
      std::ranges::all_of(described, [](const KernelMetadata& kernel) {
        return !kernel.symbol.empty() && !kernel.vgpr_spills;
      }))
    offer_language(Language::assembly, kernels);
}

void find_language_in_listing(std::string_view text, std::span<Kernel> kernels) {
  const auto has_any = [&](std::initializer_list<std::string_view> marks) {
    return std::ranges::any_of(marks, [&](std::string_view mark) { return contains(text, mark); });
  };
  const bool is_from_clang = contains(text, "clang version");
  if (contains(text, hip_symbol_prefix) || (is_from_clang && has_hip_names(kernels)))
    return offer_language(Language::hip, kernels);
  if (has_any({".asciz\t\"triton\"", ".asciz \"triton\""}))
    return mark_as_triton(std::nullopt, kernels);
  if (is_from_clang || has_any({"-- Begin function", ".Lfunc_end", "; NumVgprs:", "; %bb."}))
    return;
  // Whatever its metadata has copied from OpenCL's.
  for (Kernel& kernel : kernels) kernel.language = Language::assembly;
}

void find_language_by_name(std::span<Kernel> kernels) {
  for (Kernel& kernel : kernels)
    if (kernel.name.view().starts_with("__omp_offloading_")) kernel.language = Language::openmp;
}

}  // namespace gfxocc
