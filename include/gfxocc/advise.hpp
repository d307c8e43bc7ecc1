// What to change in a kernel, best first. The fields are named as in the JSON; docs/advice.md gives
// the rules and says how often they are right. Nothing here is a promise of speed.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "gfxocc/family.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/location.hpp"

namespace gfxocc {

enum class AdviceCode : std::uint8_t {
#define GFXOCC_ADVICE(code, rule, summary) code,
#include "gfxocc/advice_rules.def"
};

struct AdviceKind {
  std::string_view name;
  std::string_view summary;
};

/// In the order of `AdviceCode`.
inline constexpr auto advice_kinds = std::to_array<AdviceKind>({
#define GFXOCC_ADVICE(code, rule, summary) {#code, summary},
#include "gfxocc/advice_rules.def"
});

constexpr std::string_view name_of(AdviceCode code) {
  return advice_kinds.at(static_cast<std::size_t>(code)).name;
}

constexpr std::optional<AdviceCode> advice_code_named(std::string_view name) {
  for (std::size_t i = 0; i < advice_kinds.size(); ++i)
    if (advice_kinds.at(i).name == name) return static_cast<AdviceCode>(i);
  return std::nullopt;
}

/// How the outcome of a change is known.
enum class Basis : std::uint8_t {
  compiled,   ///< The user's own compiler built it.
  computed,   ///< It follows from the code and the model.
  estimated,  ///< It may be off.
  measured,   ///< The user's profile shows it.
};

constexpr std::string_view name_of(Basis basis) {
  constexpr std::array<std::string_view, 4> names{"compiled", "computed", "estimated", "measured"};
  return names.at(static_cast<std::size_t>(basis));
}

/// Gravest first. In a kernel without loops, all the code does the work.
enum class Urgency : std::uint8_t {
  cannot_launch,
  scratch_in_loop,
  access_in_loop,
  scratch_without_loops,
  access_without_loops,
  level,
  outside_loops,
};

/// All that must change together; empty where only an edit by hand will do.
struct SourceChange {
  std::optional<int> max_workgroup_size;
  std::optional<int> min_waves_per_eu;  ///< 1 is the same as none.
  std::optional<std::string> sched_strategy;
  std::optional<int> workgroup_size;
  std::optional<ByteCount> lds_bytes;
  std::optional<int> total_vgprs;
  std::optional<int> sgprs;
  std::optional<int> lds_pad_bytes;  ///< For each row of `lds_row_bytes`.
  std::optional<int> lds_row_bytes;
  std::optional<int> lds_swizzle_rows;  ///< The n of `column ^ (row % n)`.
  std::optional<int> num_warps;
  std::optional<int> num_stages;
  /// Triton's other options, such as `kpack`.
  std::map<std::string, std::variant<int, std::string>> triton_options;
  std::vector<std::string> flags;              ///< For the compiler, a word each.
  std::vector<std::string> aligned_arguments;  ///< Those that are to be multiples of 16.
  bool operator==(const SourceChange&) const = default;
};

/// The kernel after a change, as far as that is known.
struct Outcome {
  std::optional<double> waves_per_simd;
  std::optional<int> total_vgprs;
  std::optional<int> vgpr_spills;
  std::optional<int> sgpr_spills;
  std::optional<int> loop_spills;
  std::optional<ByteCount> scratch_bytes;
  std::optional<ByteCount> lds_bytes;
  std::optional<int> lds_cycles;  ///< Of the accesses that the advice is about, once each.
  std::optional<int> segments;    ///< Likewise.
};

struct Advice {
  AdviceCode code = AdviceCode::next_level;
  Basis basis = Basis::estimated;
  Urgency urgency = Urgency::level;
  double weight = 0;  ///< Orders advice of one urgency, the greatest first.
  Location location;
  std::optional<std::uint64_t> address;  ///< Absent if it is about the whole kernel.

  std::string finding;  ///< A phrase: what is wrong.
  std::string remedy;   ///< Sentences: what to do.
  std::string edit;     ///< What to paste, in the kernel's language; empty if nothing can be.
  std::string outcome;  ///< A phrase: `gives` in words, with its price.
  std::vector<std::string> evidence;
  SourceChange change;
  Outcome gives;

  /// The estimated share, 0 to 1, of the hot code's cycles that the cure could save. Absent where
  /// that cannot be told.
  std::optional<double> share;
  bool is_minor = false;             ///< Its cure is not worth an edit.
  std::optional<std::string> array;  ///< The name of the LDS array that it is about.
  bool share_is_measured = false;    ///< It is from the stalls of the user's profile.

  /// The four parts above as one paragraph.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool comes_before(const Advice& other) const;
};

/// The same kernel, built again with other settings.
struct Trial {
  SourceChange change;
  Kernel built;
};

/// What is worth changing in an analysed kernel. It goes by the results that the kernel has kept,
/// whereas `ScanOptions::advise` lets the rules ask the code. `trials` turn estimates into facts.
std::vector<Advice> advise(const Kernel& kernel, std::span<const Trial> trials = {});

/// The same, and the way to the next level however far that is.
std::vector<Advice> advise_in_full(const Kernel& kernel);

inline bool has_advice(const Kernel& kernel) { return kernel.advice && !kernel.advice->empty(); }

/// Those with advice, by their time in a profile and then by that advice; after them the rest.
std::vector<const Kernel*> advised_first(std::span<const Kernel> kernels);

/// The gravest advice of a family. It points at the kernels, which must outlive it.
struct FamilyAdvice {
  Family family;
  const Kernel* kernel = nullptr;  ///< The one with `advice`.
  const Advice* advice = nullptr;
  std::size_t affected = 0;  ///< Kernels with advice of that code.
};

/// The families that have advice, best first: by their time in a profile, and then by the advice.
/// With a profile, a family's advice is that of its longest-running kernel that has any.
std::vector<FamilyAdvice> advise_on_families(std::span<const Kernel> kernels);

}  // namespace gfxocc
