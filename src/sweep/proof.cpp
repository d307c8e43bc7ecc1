// A setting is an attribute of one kernel, so one build tries a setting for every kernel of a file.
// A flag acts on the whole file, and takes a build of its own.
#include "sweep/proof.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <map>
#include <mutex>

#include "advise/rules.hpp"
#include "analysis/analyses.hpp"
#include "gfxocc/assessment.hpp"
#include "gfxocc/names.hpp"
#include "model/note_code.hpp"
#include "scan/selection.hpp"
#include "support/parallel.hpp"
#include "sweep/forced.hpp"

namespace gfxocc {
namespace {

/// By mangled name, which all targets share.
using Plan = std::map<std::string_view, SourceChange>;

/// The same for a kernel, with one target and one launch, in every build of a command.
using LaunchKey = std::tuple<std::string, std::string, std::string, int, std::optional<ByteCount>>;

LaunchKey launch_key(const Kernel& kernel) {
  return {kernel.name.str(), full_target(kernel), kernel.member.str(),
          kernel.launch ? kernel.workgroup_size : 0, kernel.dynamic_lds_bytes};
}

struct Rebuild {
  Plan plan;
  bool is_control = false;
  std::vector<std::string> flags{};
  bool has_run = false;
  std::map<LaunchKey, Kernel> kernels{};
  std::optional<std::string> failure{};

  /// Null if this build has no such kernel.
  [[nodiscard]] const Kernel* counterpart_of(const Kernel& kernel) const {
    const auto found = kernels.find(launch_key(kernel));
    return found != kernels.end() ? &found->second : nullptr;
  }
};

using Trials = std::map<const Kernel*, std::vector<Trial>>;

/// One of the user's commands.
struct Translation {
  const UserBuild* build;
  Report report{};
  std::map<const Kernel*, std::vector<SourceChange>> wanted{};  ///< The settings worth a build.
  std::vector<Rebuild> rebuilds{};
  Trials with_flags{};
  bool is_unselected = false;  ///< Its only error is that the selection leaves none of its kernels.
};

/// Replaces the advice of the kernels that have an entry.
void advise_again(Translation& unit, const Trials& trials) {
  machine::consult_code(unit.report.kernels, [&](Kernel& kernel, advising::CodeFacts& code) {
    const auto own = trials.find(&kernel);
    if (own == trials.end()) return;
    std::vector<Trial> all = own->second;
    llvm::append_range(all, unit.with_flags[&kernel]);
    advising::assess(kernel, code, all);
  });
}

bool offers(const Kernel& kernel, const SourceChange& change) {
  return std::ranges::count(pieces_of(kernel, true), change, &Advice::change) > 0;
}

void plan_flags(Translation& unit) {
  std::set<std::vector<std::string>> all;
  for (const Kernel& kernel : unit.report.kernels)
    for (const Advice& piece : pieces_of(kernel, true))
      if (!piece.change.flags.empty() && !has_input_note(kernel, NoteCode::compiled_here))
        all.insert(piece.change.flags);
  for (const std::vector<std::string>& flags : all) unit.rebuilds.push_back({.flags = flags});
}

void take_flags(Translation& unit) {
  Trials tried;
  for (const Rebuild& rebuild : unit.rebuilds) {
    if (rebuild.failure)
      unit.report.warnings.push_back(formatted("{}: the advice to use {} is not proved: {}",
                                               unit.report.kernels.front().file.view(),
                                               llvm::join(rebuild.flags, " "), *rebuild.failure));
    const SourceChange change{.flags = rebuild.flags};
    for (const Kernel& kernel : unit.report.kernels) {
      const Kernel* built = rebuild.counterpart_of(kernel);
      if (built == nullptr || !built->occupancy || !offers(kernel, change)) continue;
      unit.with_flags[&kernel].push_back({change, *built});
      tried.try_emplace(&kernel);
    }
  }
  advise_again(unit, tried);
  unit.rebuilds.clear();
}

bool makes_calls(const Kernel& kernel) {
  return kernel.pressure && kernel.pressure->calling != Calling::none;
}

void plan_trials(Translation& unit) {
  machine::consult_code(unit.report.kernels, [&](Kernel& kernel, advising::CodeFacts& code) {
    unit.wanted[&kernel] = advising::settings_to_try(kernel, code);
  });
  std::map<std::string_view, std::vector<SourceChange>> settings;
  for (const Kernel& kernel : unit.report.kernels) {
    if (has_input_note(kernel, NoteCode::compiled_here)) {
      unit.report.warnings.push_back(formatted(
          "{}: the advice is not proved, since the command writes LLVM IR and no machine code; "
          "leave out -fgpu-rdc, -flto and -emit-llvm",
          kernel.file.view()));
      return;
    }
    if (kernel.language == Language::triton) continue;  // Its compiler takes no flags.
    if (advising::includes(pieces_of(kernel, false), AdviceCode::unoptimised)) continue;
    for (const SourceChange& change : unit.wanted[&kernel])
      if (auto& known = settings[kernel.name.view()]; !llvm::is_contained(known, change))
        known.push_back(change);
  }
  for (const auto& [name, changes] : settings) {
    unit.rebuilds.resize(std::max(unit.rebuilds.size(), changes.size()));
    for (const auto& [round, change] : llvm::enumerate(changes))
      unit.rebuilds[round].plan[name] = change;
  }
}

/// Those that had settings to try, and are the same in every rebuild.
std::vector<const Kernel*> unmoved_kernels(const Translation& unit) {
  std::set<std::string_view> moved;
  for (const Rebuild& rebuild : unit.rebuilds)
    for (const Kernel& kernel : unit.report.kernels)
      if (const Kernel* built = rebuild.counterpart_of(kernel))
        if (shows_settings(*built, kernel)) moved.insert(kernel.name.view());
  std::vector<const Kernel*> unmoved;
  for (const Kernel& kernel : unit.report.kernels)
    if (unit.rebuilds.front().plan.contains(kernel.name.view()) &&
        !moved.contains(kernel.name.view()))
      unmoved.push_back(&kernel);
  // A required size hides the control, so such a kernel goes by the others.
  if (!moved.empty())
    std::erase_if(unmoved, [](const Kernel* kernel) { return !control_bound(*kernel); });
  return unmoved;
}

/// One more build, with a bound for each kernel that may not have received its settings.
void plan_control(Translation& unit) {
  if (unit.rebuilds.empty()) return;
  const std::vector<const Kernel*> unmoved = unmoved_kernels(unit);
  if (unmoved.empty()) return;
  Plan plan;
  for (const Kernel& kernel : unit.report.kernels)
    if (const std::optional<int> bound = control_bound(kernel))
      if (plan.empty() || llvm::is_contained(unmoved, &kernel))
        plan[kernel.name.view()] = {.max_workgroup_size = bound};
  if (!plan.empty()) unit.rebuilds.push_back({.plan = std::move(plan), .is_control = true});
}

void take_trials(Translation& unit) {
  if (unit.rebuilds.empty()) return;
  const std::string_view file = unit.report.kernels.front().file.view();
  const auto has_failed = [](const Rebuild& each) { return each.failure.has_value(); };
  const auto failed = llvm::find_if(unit.rebuilds, has_failed);
  const std::vector<const Kernel*> unmoved = unmoved_kernels(unit);
  if (!unmoved.empty())
    unit.report.warnings.push_back(formatted(
        "{}: the advice is not proved for {}{}: {}", file, display_name(*unmoved.front()),
        unmoved.size() > 1 ? formatted(" and {} more", unmoved.size() - 1) : "",
        failed != unit.rebuilds.end()
            ? *failed->failure
            : formatted(
                  "the command ignores the settings that -mllvm -forceattrs-csv-path gives; {}",
                  why_settings_get_lost)));
  else if (failed != unit.rebuilds.end())
    unit.report.warnings.push_back(formatted("{}: {} of {} with other settings failed: {}", file,
                                             llvm::count_if(unit.rebuilds, has_failed),
                                             counted(unit.rebuilds.size(), "build"),
                                             *failed->failure));

  Trials trials;
  for (const Kernel& kernel : unit.report.kernels) {
    if (llvm::is_contained(unmoved, &kernel)) continue;
    for (const Rebuild& rebuild : unit.rebuilds) {
      const auto planned = rebuild.plan.find(kernel.name.view());
      const Kernel* built = rebuild.counterpart_of(kernel);
      if (built == nullptr || rebuild.is_control || planned == rebuild.plan.end() ||
          !llvm::is_contained(unit.wanted[&kernel], planned->second))
        continue;
      const std::optional<int> bound = planned->second.max_workgroup_size;
      if (!bound || built->declared_workgroup_size.value_or(Range()).max == bound)
        trials[&kernel].push_back({planned->second, *built});
    }
  }
  advise_again(unit, trials);
}

/// A callee is compiled for the settings of all its callers, so what one of them gave beside
/// changes to the others must be seen again alone.
void plan_confirmations(Translation& unit) {
  unit.rebuilds.clear();
  std::map<std::string_view, std::vector<SourceChange>> by_caller;
  for (const Kernel& kernel : unit.report.kernels) {
    if (!kernel.advice || !makes_calls(kernel) || unit.wanted[&kernel].empty()) continue;
    std::vector<SourceChange>& changes = by_caller[kernel.name.view()];
    for (const Advice& piece : pieces_of(kernel, true))
      if (piece.basis == Basis::compiled && piece.change.flags.empty() &&
          !llvm::is_contained(changes, piece.change))
        changes.push_back(piece.change);
  }
  if (by_caller.size() < 2) return;
  for (const auto& [name, changes] : by_caller)
    for (const SourceChange& change : changes) unit.rebuilds.push_back({{{name, change}}});
}

void take_confirmations(Translation& unit) {
  Trials all;
  for (const Kernel& kernel : unit.report.kernels) {
    for (const Rebuild& rebuild : unit.rebuilds) {
      const auto& [name, change] = *rebuild.plan.begin();
      if (name != kernel.name.view() || !offers(kernel, change)) continue;
      std::vector<Trial>& trials = all[&kernel];
      const Kernel* built = rebuild.counterpart_of(kernel);
      if (built == nullptr) continue;
      trials.push_back({change, *built});
      // A bound was offered alone because a minimum of 1 beside it made no difference.
      if (!change.min_waves_per_eu) trials.push_back({{change.max_workgroup_size, 1}, *built});
    }
  }
  advise_again(unit, all);
}

class Prover {
 public:
  Prover(std::span<const UserBuild> builds, const ScanOptions& options)
      : builds_(builds.begin(), builds.end()), options_(options), each_(options) {
    std::ignore = Selection(options);  // A bad -t or -k is reported once, before any work.
    for (UserBuild& build : builds_) {
      build.wants_lines = true;
      units_.push_back({&build});
    }
    each_.jobs = 1;
  }

  Report run() && {
    build_as_they_are();
    rebuild_after(plan_flags);
    std::ranges::for_each(units_, take_flags);
    for (const auto step : {plan_trials, plan_control}) rebuild_after(step);
    std::ranges::for_each(units_, take_trials);
    rebuild_after(plan_confirmations);
    std::ranges::for_each(units_, take_confirmations);
    return merged();
  }

 private:
  template <class Work>
  void in_parallel(std::size_t count, const Work& work) {
    known_ += count;
    parallel_for(count, options_.jobs, [&](std::size_t index) {
      work(index);
      const std::scoped_lock lock(mutex_);
      if (options_.progress) options_.progress(++done_, known_);
    });
  }

  void build_as_they_are() {
    ScanOptions in_full = each_;
    in_full.advise = in_full.keep_code = true;
    in_full.pressure.depth = std::max(in_full.pressure.depth, PressureDepth::peaks);
    in_full.pressure.memory = std::max(in_full.pressure.memory, MemoryDepth::accesses);
    in_parallel(units_.size(), [&](std::size_t index) {
      Translation& unit = units_[index];
      try {
        unit.report = build_and_scan(*unit.build, in_full);
        // The minimum of waves is known only after the scan, unless Triton's cache gave it.
        Trials none;
        for (const Kernel& kernel : unit.report.kernels)
          if (kernel.advice && kernel.min_waves_per_eu && !kernel.triton) none.try_emplace(&kernel);
        advise_again(unit, none);
      } catch (const InputError& error) {
        unit.is_unselected = dynamic_cast<const NothingSelected*>(&error) != nullptr;
        const UserBuild& build = *unit.build;
        unit.report.errors.push_back(
            {build.label.empty() ? build.command.front() : build.label, {}, error.what()});
      }
    });
  }

  void rebuild_after(void (*plan)(Translation&)) {
    std::vector<std::pair<const UserBuild*, Rebuild*>> waiting;
    for (Translation& unit : units_) {
      plan(unit);
      for (Rebuild& rebuild : unit.rebuilds)
        if (!std::exchange(rebuild.has_run, true)) waiting.emplace_back(unit.build, &rebuild);
    }
    ScanOptions counts = each_;
    counts.advise = false;
    counts.pressure = {.search_scratch = true};
    // A flag has worked if the advice that asked for it is gone.
    ScanOptions advised = each_;
    advised.advise = true;
    in_parallel(waiting.size(), [&](std::size_t index) {
      Rebuild& rebuild = *waiting[index].second;
      UserBuild build = *waiting[index].first;
      for (const auto& [name, change] : rebuild.plan) force(name, change, build);
      build.flags = rebuild.flags;
      try {
        Report report = build_and_scan(build, rebuild.flags.empty() ? counts : advised);
        for (Kernel& kernel : report.kernels)
          rebuild.kernels.try_emplace(launch_key(kernel), std::move(kernel));
      } catch (const InputError& error) {
        rebuild.failure = error.what();
      }
    });
  }

  Report merged() {
    if (units_.size() == 1) return std::move(units_.front().report);
    Report all{.config_path = options_.config.path};
    const bool has_kernels =
        llvm::any_of(units_, [](const Translation& unit) { return !unit.report.kernels.empty(); });
    for (Translation& unit : units_) {
      if (unit.is_unselected && has_kernels) continue;
      llvm::move(unit.report.kernels, std::back_inserter(all.kernels));
      llvm::append_range(all.errors, unit.report.errors);
      llvm::append_range(all.skipped, unit.report.skipped);
      llvm::append_range(all.warnings, unit.report.warnings);
    }
    return all;
  }

  std::vector<UserBuild> builds_;
  const ScanOptions& options_;
  ScanOptions each_;
  std::vector<Translation> units_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::size_t known_ = 0;
};

}  // namespace

Report prove_advice(std::span<const UserBuild> builds, const ScanOptions& options) {
  return Prover(builds, options).run();
}

}  // namespace gfxocc
