#include "advise/dialect.hpp"

#include "advise/templates.hpp"
#include "advise/triton/remedies.hpp"
#include "model/words.hpp"

namespace gfxocc::advising {
namespace {

constexpr std::string_view smaller_tiles = "smaller tiles, less padding or a reused buffer";
constexpr std::string_view unrolling = "#pragma unroll on its loops";
constexpr std::string_view always_inline = "__attribute__((always_inline))";

// clang-format off
/// In the order of `Language`.
constexpr auto dialects = std::to_array<Dialect>({
    {"work-items", "LDS",                     smaller_tiles, unrolling, always_inline},
    {"threads",    "__shared__ memory",       smaller_tiles, unrolling, "__forceinline__"},
    {"work-items", "__local memory",          smaller_tiles, unrolling, always_inline},
    {"threads",    "omp_pteam_mem_alloc memory", smaller_tiles, "#pragma omp unroll full on its loops", always_inline},
    {"threads",    "LDS",                     "smaller blocks", "tl.static_range", "noinline=False"},
    {"work-items", "LDS",                     smaller_tiles, "loops written out", "a macro"},
});
// clang-format on

std::string attribute(const std::vector<std::string>& terms) {
  return terms.empty() ? "" : concat("__attribute__((", joined(terms, ", "), "))");
}

std::vector<std::string> waves_attribute(const SourceChange& change) {
  if (!change.min_waves_per_eu) return {};
  return {concat("amdgpu_waves_per_eu(", *change.min_waves_per_eu, ")")};
}

std::string in_hip(const Subject& s, const SourceChange& change) {
  const auto declared = s.kernel.declared_workgroup_size;
  std::optional<int> bound = change.max_workgroup_size;
  if (!bound && change.min_waves_per_eu && declared) bound = declared->max;
  if (!bound && change.min_waves_per_eu && s.kernel.is_calculation) bound = s.usage.workgroup_size;
  if (!bound) return attribute(waves_attribute(change));
  // Instantiations must agree on the letter, whether or not each ran into a minimum of waves.
  const bool names_waves = change.min_waves_per_eu && !shares_its_declaration(s);
  return concat("__launch_bounds__(", *bound,
                names_waves ? concat(", ", *change.min_waves_per_eu) : "", ")");
}

std::string in_attributes(const Subject& s, const SourceChange& change) {
  std::vector<std::string> terms = waves_attribute(change);
  if (const auto bound = change.max_workgroup_size) {
    // A bound would contradict the size that the kernel requires, and its code relies on the shape.
    if (s.requires_its_size()) return "";
    terms.insert(terms.begin(), concat("amdgpu_flat_work_group_size(1, ", *bound, ")"));
  }
  return attribute(terms);
}

std::string in_openmp(const SourceChange& change) {
  std::vector<std::string> clauses;
  if (change.max_workgroup_size)
    clauses.push_back(concat("thread_limit(", *change.max_workgroup_size, ")"));
  if (change.min_waves_per_eu)
    clauses.push_back(concat("ompx_attribute(", attribute(waves_attribute(change)), ")"));
  return joined(clauses, " ");
}

/// Numbers alone come from no language, so these are the usual ones.
std::string in_any(const Subject& s, const SourceChange& change) {
  std::string spellings = in_hip(s, change);
  if (change.min_waves_per_eu) spellings += " or " + attribute(waves_attribute(change));
  const std::string options = triton::spelling_of(s.unit, change);
  return options.empty() ? spellings : concat(spellings, "; in Triton, ", options);
}

}  // namespace

const Dialect& dialect_of(const Kernel& kernel) {
  return dialects.at(static_cast<std::size_t>(kernel.language));
}

std::string spelling_of(const Subject& s, const SourceChange& change) {
  if (change.sched_strategy)
    return concat("-mllvm -amdgpu-sched-strategy=", *change.sched_strategy);
  if (!is_right_for_all(s, change)) return "";
  switch (s.kernel.language) {
    case Language::hip:
      return in_hip(s, change);
    case Language::openmp:
      return in_openmp(change);
    case Language::triton:
      return triton::spelling_of(s.unit, change);
    case Language::assembly:
      // A directive with a lower count would assemble, while the code still names the rest.
      return "";
    case Language::opencl:
    case Language::unknown:
      break;
  }
  return s.kernel.is_calculation ? in_any(s, change) : in_attributes(s, change);
}

}  // namespace gfxocc::advising
