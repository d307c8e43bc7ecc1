// What changed between two builds.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/config.hpp"
#include "gfxocc/digest.hpp"
#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// From the worst.
enum class Verdict : std::uint8_t { worse, mixed, added, removed, better, same };

inline constexpr std::array all_verdicts{Verdict::worse,   Verdict::mixed,  Verdict::added,
                                         Verdict::removed, Verdict::better, Verdict::same};

constexpr std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, all_verdicts.size()> names{"worse",   "mixed",  "added",
                                                                    "removed", "better", "same"};
  return names.at(static_cast<std::size_t>(verdict));
}

struct CodeChange;

/// It points at the kernels that were compared, which must outlive it.
struct Change {
  const Kernel* before = nullptr;  ///< Null if the kernel was added.
  const Kernel* after = nullptr;   ///< Null if it was removed.
  Verdict verdict = Verdict::same;
  std::vector<std::string> differences;  ///< A phrase for each: "VGPRs 64 → 72: 8 → 7 waves".
  double waves_kept = 1;  ///< After over before, at the workgroup size where that is least.
  int spills_added = 0;
  Metrics lost{};       ///< Those that got worse, and are not ignored.
  Metrics undecided{};  ///< Those that may have, for all that the two sides tell.
  Metrics ignored{};    ///< Those that changed, and were to decide nothing.
  std::shared_ptr<const CodeChange> code{};  ///< Set by `explain_changes()`, where it can be.
  std::vector<std::string_view> unknown{};   ///< What is not known on both sides: "scratch".
  std::string pairing{};                     ///< Why two kernels of different names pair.
  // The faults that came and went. They are known where both sides have a digest, or the same code.
  std::optional<std::vector<AdviceCode>> findings_added{};
  std::optional<std::vector<AdviceCode>> findings_removed{};
  std::vector<AdviceCode> findings_lost{};  ///< Those that came, and are not ignored.
  bool has_ignored_findings = false;

  /// Whether the instructions are the same; absent unless both sides have a `code_hash`.
  [[nodiscard]] std::optional<bool> identical() const {
    if (before == nullptr || after == nullptr || !before->code_hash || !after->code_hash)
      return std::nullopt;
    return before->code_hash == after->code_hash;
  }
  /// Whether the code changed, and both sides have a digest that shows how.
  [[nodiscard]] bool has_hot_code() const {
    return identical() == false && before->digest && after->digest;
  }
  /// `differences`, `unknown` and `pairing` in one sentence.
  [[nodiscard]] std::string reason() const;
  /// The kernel that names the change: the newer, if there is one.
  [[nodiscard]] const Kernel& kernel() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool is_regression() const {
    return verdict == Verdict::worse || verdict == Verdict::mixed;
  }
  /// Whether a reviewer should see it.
  [[nodiscard]] bool is_noteworthy() const {
    return verdict != Verdict::same || changes_names() || !undecided.empty() || has_ignored();
  }
  [[nodiscard]] bool has_ignored() const { return !ignored.empty() || has_ignored_findings; }
  /// Whether the kernel came, went, or pairs with one of another name.
  [[nodiscard]] bool changes_names() const {
    return before == nullptr || after == nullptr || before->name.view() != after->name.view();
  }
};

/// Judges two analysed kernels that are taken to be the same one.
Change compare(const Kernel& before, const Kernel& after, Metrics ignored = {},
               std::span<const std::string> ignored_advice = {});

/// Pairs the kernels of two builds and compares each pair. The worst change comes first. What
/// the configuration ignores for a kernel adds to `ignored` and `ignored_advice`. Faults count
/// where `add_digests` has been called.
std::vector<Change> diff(std::span<const Kernel> before, std::span<const Kernel> after,
                         const Config& config = {}, Metrics ignored = {},
                         std::span<const std::string> ignored_advice = {});

}  // namespace gfxocc
