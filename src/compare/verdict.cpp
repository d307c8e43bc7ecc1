// Whether one kernel got worse or better, and why.
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "compare/digests.hpp"
#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/diff.hpp"
#include "gfxocc/spills.hpp"
#include "model/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using K = const Kernel&;
using Count = std::optional<ByteCount>;

struct Resource {
  std::string_view label;
  Limiter limiter;
  Count (*used)(K);
  Count (*kept)(const Budget&);
};

constexpr auto resources = std::to_array<Resource>({
    {"VGPRs", Limiter::vgprs, [](K k) -> Count { return k.total_vgprs; },
     [](const Budget& b) -> Count { return b.total_vgprs; }},
    {"SGPRs", Limiter::sgprs, [](K k) -> Count { return k.sgprs; },
     [](const Budget& b) -> Count { return b.sgprs; }},
    {"LDS", Limiter::lds, [](K k) { return k.all_lds_bytes(); },
     [](const Budget& b) -> Count { return b.lds_bytes; }},
});

/// The tables' VGPR column leaves out the AGPRs, so a total must say that it has them.
std::string label_of(const Resource& resource, K before, K after) {
  const bool has_agprs =
      resource.limiter == Limiter::vgprs && (before.agprs > 0 || after.agprs > 0);
  return formatted("{}{}", resource.label, has_agprs ? " with AGPRs" : "");
}

Kernel launched_with(Kernel kernel, std::optional<int> size, Count dynamic_lds) {
  if (size) kernel.offer_workgroup_size(*size, SizeSource::option);
  if (dynamic_lds) kernel.dynamic_lds_bytes = dynamic_lds;
  analyse(kernel);
  return kernel;
}

/// Empty without code, or without spills.
using SpillsByDepth = std::map<int, int>;

SpillsByDepth spills_by_depth(K kernel, Metrics ignored) {
  SpillsByDepth counts;
  for (const Spill& spill : spills_of(kernel))
    if (!ignored.has(spill.kind == SpillKind::lane ? Metric::sgpr_spills : Metric::vgpr_spills))
      counts[spill.loop_depth] += spill.stores + spill.loads;
  return counts;
}

int from_depth(const SpillsByDepth& counts, int least) {
  int sum = 0;
  for (const auto& [depth, count] : counts) sum += depth >= least ? count : 0;
  return sum;
}

class Comparison {
 public:
  Comparison(K before, K after, Metrics ignored, std::span<const std::string> ignored_advice)
      : before_(before), after_(after), ignored_(ignored), ignored_advice_(ignored_advice) {}

  Change run() && {
    if (before_.occupancy && after_.occupancy)
      compare_occupancy();
    else
      compare_resources();
    // A loss at one size or in one resource is a loss, whatever another gains.
    gained_ = gained_ && change_.lost.empty();
    weigh_waves_against_reuse();
    compare_faults();
    // Without scratch, VGPRs are spilled to AGPRs.
    compare_spills(
        Metric::vgpr_spills, "VGPR spills", &Kernel::vgpr_spills,
        before_.uses_scratch() || after_.uses_scratch() ? nullptr : &HotCode::agpr_copies);
    compare_spills(Metric::sgpr_spills, "SGPR spills", &Kernel::sgpr_spills, &HotCode::lane_copies);
    compare_callee_spills();
    compare_cost(Metric::scratch, "scratch", before_.scratch_bytes, after_.scratch_bytes);
    compare_stack();
    compare_spill_loops();
    if (before_.spills() && after_.spills())
      change_.spills_added = *after_.spills() - *before_.spills();

    if (!change_.lost.empty() || !change_.findings_lost.empty() || has_lost_reuse_)
      change_.verdict = gained_ && change_.waves_kept > 0 ? Verdict::mixed : Verdict::worse;
    else if (gained_)
      change_.verdict = Verdict::better;
    else if (change_.differences.empty())
      describe_room();
    return std::move(change_);
  }

 private:
  void record(Metric metric, bool is_loss, std::string term) {
    if (ignored_.has(metric)) {
      change_.ignored.add(metric);
      term += " (ignored)";
    } else if (is_loss) {
      change_.lost.add(metric);
    } else {
      gained_ = true;
    }
    change_.differences.push_back(std::move(term));
  }

  void leave_undecided(Metric metric) {
    if (!ignored_.has(metric)) change_.undecided.add(metric);
  }

  [[nodiscard]] bool has_digests() const { return before_.digest && after_.digest; }

  /// A larger tile takes more registers, and needs fewer waves. Its size decides nothing by itself.
  void weigh_waves_against_reuse() {
    if (!has_digests()) return;
    const HotCode& before = before_.digest->hot;
    const HotCode& after = after_.digest->hot;
    const int reuse = compare_reuse(before, after);
    has_lost_reuse_ = reuse < 0 && gained_;
    const bool has_won_reuse = reuse > 0 && change_.lost.has(Metric::waves);
    if (!has_lost_reuse_ && !has_won_reuse) return;
    gained_ = true;
    change_.differences.push_back(
        formatted("in return, {} for each byte loaded {:.3g} → {:.3g}",
                  before.unit == WorkUnit::bytes_stored ? "bytes stored" : "FLOPs",
                  before.work_per_byte, after.work_per_byte));
  }

  void compare_faults() {
    if (!has_digests()) {
      if (change_.identical() == true && launch_fingerprint(before_) == launch_fingerprint(after_))
        change_.findings_added = change_.findings_removed.emplace();
      return;
    }
    change_.findings_added = faults_beyond(after_, before_);
    change_.findings_removed = faults_beyond(before_, after_);
    const bool is_paid_for = !change_.lost.empty();
    for (const AdviceCode code : *change_.findings_removed)
      gained_ |= counts(code, is_paid_for ? "in return, it no longer has" : "it no longer has");
    for (const AdviceCode code : *change_.findings_added)
      if (counts(code, "it now has")) change_.findings_lost.push_back(code);
  }

  /// Notes a fault that came or went, and says whether it has a say in the verdict.
  bool counts(AdviceCode code, std::string_view change) {
    const bool is_ignored = llvm::is_contained(ignored_advice_, name_of(code));
    change_.has_ignored_findings |= is_ignored;
    change_.differences.push_back(
        formatted("{} {}{}", change, name_of(code), is_ignored ? " (ignored)" : ""));
    return !is_ignored;
  }

  /// A spill to another register costs only its `copies`, so it counts where the hot code has them.
  void compare_spills(Metric metric, std::string_view label, std::optional<int> Kernel::* spills,
                      double HotCode::* copies) {
    const Count before = before_.*spills;
    const Count after = after_.*spills;
    if (copies == nullptr || !has_digests() || !before || !after || before == after ||
        compare_for_work(before_.digest->hot, after_.digest->hot, copies) ==
            (after > before ? 1 : -1))
      return compare_cost(metric, label, before, after);
    change_.differences.push_back(formatted("{} {} → {}, with no {} copies in the hot code", label,
                                            *before, *after, after > before ? "more" : "fewer"));
  }

  void compare_cost(Metric metric, std::string_view label, Count before, Count after) {
    if (before && after) {
      if (before != after)
        record(metric, after > before, formatted("{} {} → {}", label, *before, *after));
      return;
    }
    change_.unknown.push_back(label);
    // Nothing is worse than 0, and hand-written code counts its spills on neither side.
    if (before || after > 0) leave_undecided(metric);
  }

  /// A baseline of an earlier release does not count them, so only two counts are compared.
  void compare_callee_spills() {
    if (!before_.callee_vgpr_spills || !after_.callee_vgpr_spills) return;
    compare_cost(Metric::vgpr_spills, "VGPR spills in callees", before_.callee_vgpr_spills,
                 after_.callee_vgpr_spills);
    compare_cost(Metric::sgpr_spills, "SGPR spills in callees", before_.callee_sgpr_spills,
                 after_.callee_sgpr_spills);
  }

  void compare_stack() {
    const std::optional<bool> before = before_.dynamic_stack;
    const std::optional<bool> after = after_.dynamic_stack;
    if (before == after) return;
    if (before && after) {
      record(Metric::dynamic_stack, *after,
             *after ? "now has a dynamic stack" : "no longer has a dynamic stack");
    } else if (before == false || after == true) {
      change_.unknown.emplace_back("dynamic stack");
      leave_undecided(Metric::dynamic_stack);
    }
  }

  /// Only the depth of loops counts, so lines that merely moved change nothing.
  void compare_spill_loops() {
    const SpillsByDepth before = spills_by_depth(before_, ignored_);
    const SpillsByDepth after = spills_by_depth(after_, ignored_);
    if (before.empty() || after.empty()) return;
    const int deepest = std::max(before.rbegin()->first, after.rbegin()->first);
    for (int depth = deepest; depth > 0; --depth) {
      const int old_count = from_depth(before, depth);
      const int new_count = from_depth(after, depth);
      if (old_count == new_count) continue;
      // It is a move only if the shallower code changed the other way; else the counts tell.
      const int outside = (from_depth(after, 0) - new_count) - (from_depth(before, 0) - old_count);
      if (old_count == 0 || new_count == 0 || (new_count - old_count) * outside < 0)
        record(Metric::loop_spills, new_count > old_count,
               formatted("spill instructions at loop depth {} or more {} → {}", depth, old_count,
                         new_count));
      return;
    }
  }

  /// Without waves, any more of what they depend on may cost one.
  void compare_resources() {
    change_.unknown.emplace_back("waves");
    for (const Resource& resource : resources) {
      const Count before = resource.used(before_);
      const Count after = resource.used(after_);
      if (!before || !after)
        leave_undecided(Metric::waves);
      else if (before != after)
        record(Metric::waves, after > before,
               formatted("{} {} → {}", label_of(resource, before_, after_), *before, *after));
    }
    if (!before_.lds_bytes || !after_.lds_bytes || may_have_more_dynamic_lds() ||
        after_.stated.vgpr_blocks > before_.stated.vgpr_blocks ||
        before_.workgroup_size != after_.workgroup_size ||
        before_.mode.wave_size != after_.mode.wave_size)
      leave_undecided(Metric::waves);
  }

  /// A size that neither build gives is the launch's, and no change of the build. But Triton's
  /// compiler sets it, and a changed kernel may have begun to need it.
  [[nodiscard]] bool may_have_more_dynamic_lds() const {
    if (!after_.lacks_dynamic_lds()) return false;
    if (before_.dynamic_lds_bytes) return !before_.variant.view().empty();
    return !before_.uses_dynamic_lds && resources_of(before_) != resources_of(after_);
  }

  /// What is known of the launch on one side holds for the other too.
  void compare_occupancy() {
    if (may_have_more_dynamic_lds()) leave_undecided(Metric::waves);
    const auto size_from = [](K source, K other) {
      const bool is_real = source.workgroup_size_from <= SizeSource::launch &&
                           other.workgroup_size_from >= SizeSource::bound;
      const bool is_only_one = source.workgroup_size_from != SizeSource::assumed &&
                               other.workgroup_size_from == SizeSource::assumed;
      return is_real || is_only_one ? std::optional(source.workgroup_size) : std::nullopt;
    };
    const auto size_before = size_from(after_, before_);
    const auto size_after = size_from(before_, after_);
    if (size_before || size_after) change_.unknown.emplace_back("workgroup size");
    const bool one_has_lds =
        before_.dynamic_lds_bytes.has_value() != after_.dynamic_lds_bytes.has_value();
    const Count lds =
        one_has_lds ? std::max(before_.dynamic_lds_bytes, after_.dynamic_lds_bytes) : std::nullopt;
    if (lds || may_have_more_dynamic_lds()) change_.unknown.emplace_back("dynamic LDS");

    if (!size_before && !size_after && !lds) return compare_at_each_size(before_, after_);
    compare_at_each_size(launched_with(before_, size_before, lds),
                         launched_with(after_, size_after, lds));
  }

  void compare_at_each_size(K before, K after) {
    const bool is_size_open = before.has_default_bound() || after.has_default_bound();
    compare_waves(before, after, is_size_open);
    if (is_size_open) {
      // A kernel that is bound to smaller workgroups stays at its own size.
      const auto usual = [](K kernel) {
        return kernel.has_default_bound() ? launched_with(kernel, assumed_workgroup_size, {})
                                          : kernel;
      };
      compare_waves(usual(before), usual(after), true);
    }
  }

  void compare_waves(K before, K after, bool names_size) {
    const double old_items = before.resident_work_items();
    const double new_items = after.resident_work_items();
    if (old_items == new_items) return;
    if (new_items < old_items && !ignored_.has(Metric::waves))
      change_.waves_kept = std::min(change_.waves_kept, new_items / old_items);

    std::string effect = formatted("{} → {}", describe_waves(before.occupancy->waves_per_simd),
                                   count_waves(after.occupancy->waves_per_simd));
    if (before.mode.wave_size != after.mode.wave_size)
      effect += formatted(" ({} → {} work-items per SIMD)", old_items, new_items);
    if (names_size && before.workgroup_size == after.workgroup_size)
      effect += formatted(" at workgroup size {}", after.workgroup_size);
    if (new_items == 0) effect += ", cannot launch";
    const std::vector<std::string> causes = causes_of(before, after);
    record(Metric::waves, new_items < old_items,
           causes.empty() ? effect : formatted("{}: {}", llvm::join(causes, ", "), effect));
  }

  /// The changes that can have moved the level: those of what limits either side, and of the
  /// launch.
  static std::vector<std::string> causes_of(K before, K after) {
    const auto limits = [&](Limiter limiter) {
      return before.occupancy->limited_by.has(limiter) || after.occupancy->limited_by.has(limiter);
    };
    std::vector<std::string> causes;
    const auto add = [&](std::string_view label, Count old_value, Count new_value) {
      if (old_value && new_value && old_value != new_value)
        causes.push_back(formatted("{} {} → {}", label, *old_value, *new_value));
    };
    for (const Resource& resource : resources)
      if (limits(resource.limiter))
        add(label_of(resource, before, after), resource.used(before), resource.used(after));
    if (limits(Limiter::padding)) {
      add("padded VGPRs", before.occupancy->allocated.vgprs, after.occupancy->allocated.vgprs);
      add("padded SGPRs", before.occupancy->allocated.sgprs, after.occupancy->allocated.sgprs);
    }
    add("workgroup size", before.workgroup_size, after.workgroup_size);
    add("wave size", before.mode.wave_size, after.mode.wave_size);
    if (unit_of(before).is_wgp != unit_of(after).is_wgp)
      causes.push_back(
          formatted("{} → {} mode", name_of(unit_of(before)), name_of(unit_of(after))));
    return causes;
  }

  void describe_room() {
    for (const Resource& resource : resources) {
      const Count before = resource.used(before_);
      const Count after = resource.used(after_);
      if (!before || !after || before == after) continue;
      change_.differences.push_back(
          formatted("{} {} → {}", label_of(resource, before_, after_), *before, *after));
      if (const Count most = after_.occupancy && after_.occupancy->keeps
                                 ? resource.kept(*after_.occupancy->keeps)
                                 : std::nullopt)
        change_.differences.back() += formatted(", room for {} more", *most - *after);
    }
  }

  K before_;
  K after_;
  Metrics ignored_;
  std::span<const std::string> ignored_advice_;
  Change change_{&before_, &after_};
  bool gained_ = false;
  bool has_lost_reuse_ = false;
};

}  // namespace

std::string Change::reason() const {
  std::string text = llvm::join(differences, "; ");
  if (differences.empty()) text = "unchanged";
  if (differences.empty() && identical())
    text = *identical() ? "identical code" : "other code, with the same counts";
  if (!unknown.empty())
    text += "; not compared, as they are not known on both sides: " + llvm::join(unknown, ", ");
  return pairing.empty() ? text : formatted("{} ({})", text, pairing);
}

Change compare(const Kernel& before, const Kernel& after, Metrics ignored,
               std::span<const std::string> ignored_advice) {
  return Comparison(before, after, ignored, ignored_advice).run();
}

}  // namespace gfxocc
