#include "gfxocc/sweep.hpp"

#include <llvm/ADT/StringExtras.h>

#include <mutex>

#include "gfxocc/names.hpp"
#include "model/note_code.hpp"
#include "scan/selection.hpp"
#include "support/parallel.hpp"
#include "sweep/forced.hpp"
#include "sweep/placeholders.hpp"
#include "sweep/ranking.hpp"
#include "sweep/triton/sweep.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t most_variants = 10000;

/// A variant that is yet to be built.
struct Trial {
  Variant variant;
  std::optional<int> bound{};
  std::optional<int> waves{};
  std::size_t unchanged = 0;  ///< The trial that differs only in lacking those two.
};

void check_size(std::size_t count) {
  if (count == 0 || count > most_variants)
    throw UsageError(formatted("a sweep needs from 1 to {} variants", most_variants));
}

void check_plan(const SweepPlan& plan) {
  check_placeholders(plan.axes, plan.command);
  if (plan.command.empty()) check_size(plan.waves.size());
  if (plan.ir_path == "-")
    throw UsageError("a sweep reads its IR more than once, so it needs a file");
  if (plan.command.empty() && !plan.bounds.empty())
    throw UsageError("--bound needs your compiler's command, after --");
  for (const int bound : plan.bounds)
    if (bound < 1 || bound > max_workgroup_size)
      throw UsageError(formatted("a bound is from 1 to {}, not {}", max_workgroup_size, bound));
  for (const Axis& axis : plan.axes)
    if ((axis.name == "waves" && !plan.waves.empty()) ||
        (axis.name == "bound" && !plan.bounds.empty()))
      throw UsageError(formatted("--set {0} clashes with --{0}; give it another name", axis.name));
}

std::vector<Trial> combinations(const std::vector<Axis>& axes) {
  std::vector<Trial> trials(1);
  for (const Axis& axis : axes) {
    check_size(trials.size() * axis.values.size());
    std::vector<Trial> longer;
    for (const Trial& trial : trials)
      for (const std::string& value : axis.values)
        longer.emplace_back(trial).variant.settings.emplace_back(axis.name, value);
    trials = std::move(longer);
  }
  for (auto [index, trial] : llvm::enumerate(trials)) trial.unchanged = index;
  return trials;
}

std::vector<Trial> forcing(std::vector<Trial> trials, const char* name,
                           const std::vector<int>& values, std::optional<int> Trial::* member) {
  if (values.empty()) return trials;
  check_size(trials.size() * values.size());
  std::vector<Trial> longer;
  for (const Trial& trial : trials)
    for (const int value : values) {
      longer.emplace_back(trial).*member = value;
      longer.back().variant.settings.emplace_back(name, std::to_string(value));
    }
  return longer;
}

bool is_compiled_here(const Kernel& kernel) {
  return has_input_note(kernel, NoteCode::compiled_here);
}

void find_idle_settings(Trial& trial) {
  Variant& variant = trial.variant;
  for (const Kernel& kernel : variant.kernels) {
    std::vector<IdleSetting>& idle = variant.standings.emplace_back().no_effect;
    if (const auto why = trial.bound ? why_bound_is_idle(kernel, *trial.bound) : std::nullopt)
      idle.push_back({"bound", *why});
    if (const auto why = trial.waves ? why_waves_are_idle(kernel, *trial.waves) : std::nullopt)
      idle.push_back({"waves", *why});
  }
}

/// The same for a kernel in every build of one command.
using KernelKey = std::array<std::string, 4>;

KernelKey key_of(const Kernel& kernel) {
  return {kernel.name.str(), kernel.member.str(), kernel.variant.str(), full_target(kernel)};
}

using KernelsByKey = std::map<KernelKey, const Kernel*>;

/// Takes those out of `unchanged` that show in `built` that they received a setting.
void drop_reached(KernelsByKey& unchanged, const std::vector<Kernel>& built) {
  for (const Kernel& kernel : built)
    if (const auto found = unchanged.find(key_of(kernel));
        found != unchanged.end() && shows_settings(kernel, *found->second))
      unchanged.erase(found);
}

/// Attributes go by name, so a kernel that the unchanged build named otherwise got none.
void drop_unforced(Report& report, const std::vector<ForcedAttribute>& attributes) {
  std::set<std::string_view> names;
  for (const ForcedAttribute& attribute : attributes) names.insert(attribute.kernel);
  std::erase_if(report.kernels, [&](const Kernel& kernel) {
    if (names.contains(kernel.entry_symbol())) return false;
    report.errors.push_back(
        {kernel.file, kernel.member,
         formatted("the settings cannot reach {}, whose symbol is different in every build",
                   display_name(kernel))});
    return true;
  });
}

class Sweeper {
 public:
  Sweeper(const SweepPlan& plan, const ScanOptions& options)
      : plan_(plan), options_(options), each_(options), trials_(combinations(plan.axes)) {
    each_.jobs = 1;
    each_.progress = nullptr;
    each_.stream = nullptr;
    each_.pressure.search_scratch = each_.pressure.hash_code = each_.pressure.digest = true;
  }

  std::vector<Variant> run() {
    const std::size_t plain = trials_.size();
    if (!plan_.waves.empty() || !plan_.bounds.empty()) {
      llvm::append_range(trials_, forcing(forcing(trials_, "bound", plan_.bounds, &Trial::bound),
                                          "waves", plan_.waves, &Trial::waves));
      for (Trial& trial : std::span(trials_).first(plain))
        trial.variant.kind = VariantKind::unchanged;
    }
    // Attributes are forced by a kernel's name, which only a build tells.
    const std::size_t first = plan_.command.empty() ? trials_.size() : plain;
    build_all(std::span(trials_).first(first));
    build_all(std::span(trials_).subspan(first));
    if (!plan_.command.empty() && !plan_.waves.empty())
      parallel_for(plain, options_.jobs, [&](std::size_t index) { find_lost_waves(index); });

    std::vector<Variant> variants;
    variants.reserve(trials_.size() + 1);
    for (Trial& trial : trials_) variants.push_back(std::move(trial.variant));
    if (std::optional<Variant> real = real_build()) variants.push_back(std::move(*real));
    rank_kernels(variants, plan_.axes.size());
    rank_variants(variants);
    return variants;
  }

 private:
  void build_all(std::span<Trial> trials) {
    parallel_for(trials.size(), options_.jobs, [&](std::size_t index) {
      Variant& variant = trials[index].variant;
      try {
        Report report =
            plan_.command.empty() ? compile_ir(trials[index]) : run_command(trials[index]);
        variant.kernels = std::move(report.kernels);
        if (!report.errors.empty()) variant.error = report.errors.front().message;
      } catch (const InputError& error) {
        variant.error = error.what();
      }
      variant.is_estimate = llvm::any_of(variant.kernels, is_compiled_here);
      find_idle_settings(trials[index]);
      const std::scoped_lock lock(mutex_);
      if (options_.progress) options_.progress(++done_, trials_.size());
    });
  }

  /// A binary does not keep its minimum of waves, so a kernel that is the same in all trials may
  /// never have received one. One more build tells.
  void find_lost_waves(std::size_t unchanged) {
    const Variant& plain = trials_[unchanged].variant;
    std::vector<Variant*> forced;
    for (Trial& trial : trials_)
      if (trial.unchanged == unchanged && trial.waves && !trial.variant.kernels.empty())
        forced.push_back(&trial.variant);
    if (forced.empty()) return;
    KernelsByKey lost;
    for (const Kernel& kernel : plain.kernels)
      if (control_bound(kernel)) lost[key_of(kernel)] = &kernel;
    for (const Variant* variant : forced) drop_reached(lost, variant->kernels);

    UserBuild control{.command = command_of(plain, plan_.command)};
    for (const Kernel* kernel : llvm::make_second_range(lost))
      force(kernel->entry_symbol(), {.max_workgroup_size = control_bound(*kernel)}, control);
    try {
      if (!lost.empty()) drop_reached(lost, build_and_scan(control, each_).kernels);
    } catch (const InputError&) {
      lost.clear();  // Only the bound, having arrived, can have broken it.
    }

    for (Variant* variant : forced)
      for (auto [kernel, standing] : llvm::zip_equal(variant->kernels, variant->standings)) {
        if (!lost.contains(key_of(kernel))) continue;
        std::erase_if(standing.no_effect,
                      [](const IdleSetting& idle) { return idle.setting == "waves"; });
        standing.no_effect.push_back(
            {"waves", formatted("it did not reach the compiler; {}", why_settings_get_lost)});
      }
  }

  [[nodiscard]] Report run_command(const Trial& trial) const {
    UserBuild build{.command = command_of(trial.variant, plan_.command),
                    .label = trial.variant.label()};
    if (!trial.bound && !trial.waves) return build_and_scan(build, each_);
    const Variant& unchanged = trials_[trial.unchanged].variant;
    if (unchanged.kernels.empty()) throw InputError(unchanged.error.value_or("it has no kernels"));
    for (const Kernel& kernel : unchanged.kernels)
      force(kernel.entry_symbol(),
            {.max_workgroup_size = trial.bound, .min_waves_per_eu = trial.waves}, build);
    Report report = build_and_scan(build, each_);
    drop_unforced(report, build.attributes);
    return report;
  }

  [[nodiscard]] Report compile_ir(const Trial& trial) const {
    ScanOptions options = each_;
    options.waves_per_eu = trial.waves;
    Report report = scan({{plan_.ir_path}}, options);
    if (!llvm::all_of(report.kernels, is_compiled_here))
      throw UsageError(
          formatted("{} is already compiled; --waves needs LLVM IR (clang -S -emit-llvm, or "
                    "Triton's .llir) or your compiler's command after --",
                    plan_.ir_path));
    return report;
  }

  /// Triton keeps what it made of its IR beside that.
  [[nodiscard]] std::optional<Variant> real_build() const {
    llvm::StringRef stem = plan_.ir_path;
    if (!stem.consume_back_insensitive(".llir")) return std::nullopt;
    for (const char* extension : {".hsaco", ".amdgcn"}) {
      Variant real{.kernels = scan({{stem.str() + extension}}, each_).kernels,
                   .kind = VariantKind::real};
      real.standings.resize(real.kernels.size());
      if (!real.kernels.empty()) return real;
    }
    return std::nullopt;
  }

  const SweepPlan& plan_;
  const ScanOptions& options_;
  ScanOptions each_;
  std::vector<Trial> trials_;
  std::mutex mutex_;
  std::size_t done_ = 0;
};

std::vector<Variant> sweep_triton(SweepPlan plan, const ScanOptions& options) {
  if (!plan.bounds.empty()) throw UsageError("Triton has no bound; use --set num_warps=4,8");
  if (!plan.waves.empty()) plan.axes.push_back({"waves_per_eu", {}});
  for (const int waves : plan.waves) plan.axes.back().values.push_back(std::to_string(waves));
  for (const Axis& axis : plan.axes)
    if (std::ranges::count(plan.axes, axis.name, &Axis::name) > 1)
      throw UsageError(formatted("{} is given more than once", axis.name));
  std::vector<Variant> variants;
  for (Trial& trial : combinations(plan.axes)) variants.push_back(std::move(trial.variant));
  Variant real = triton::build_variants(plan, variants, options);
  if (!real.kernels.empty()) variants.push_back(std::move(real));
  rank_kernels(variants, plan.axes.size());
  rank_variants(variants);
  return variants;
}

}  // namespace

std::string Variant::label() const {
  if (kind == VariantKind::real) return "Triton's build";
  std::vector<std::string> terms;
  terms.reserve(settings.size() + 1);
  for (const auto& [name, value] : settings) terms.push_back(formatted("{}={}", name, value));
  if (kind == VariantKind::unchanged || terms.empty()) terms.emplace_back("unchanged");
  return llvm::join(terms, " ");
}

std::vector<Variant> sweep(const SweepPlan& plan, const ScanOptions& options) {
  if (!plan.triton_python.empty()) return sweep_triton(plan, options);
  check_plan(plan);
  std::ignore = Selection(options);  // A bad -t or -k is reported once, before any work.
  return Sweeper(plan, options).run();
}

}  // namespace gfxocc
