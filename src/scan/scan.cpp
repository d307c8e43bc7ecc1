#include "gfxocc/scan.hpp"

#include <atomic>
#include <set>

#include "analysis/analyses.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/memory.hpp"
#include "read/walk.hpp"
#include "read/withdrawn.hpp"
#include "scan/advice_context.hpp"
#include "scan/config_matcher.hpp"
#include "scan/mir_input.hpp"
#include "scan/pending_code.hpp"
#include "scan/profile.hpp"
#include "scan/selection.hpp"
#include "scan/shortlist.hpp"
#include "support/bounds.hpp"
#include "support/demangle.hpp"
#include "support/format.hpp"
#include "support/name_cache.hpp"

namespace gfxocc {
namespace {

void check(const ScanOptions& options) {
  if (options.stream && !options.traces.empty())
    throw UsageError("kernels cannot be streamed when traces reorder them");
  if (options.workgroup_size &&
      (options.workgroup_size < 1 || options.workgroup_size > largest_workgroup_size))
    throw UsageError(formatted("{} is not a workgroup size", *options.workgroup_size));
  if (options.shape && !parse_shape(text_of(*options.shape), largest_workgroup_size))
    throw UsageError(formatted("{} is not the shape of a workgroup", text_of(*options.shape)));
  Kernel any;
  ignore_advice(options.ignored_advice, any);
  if (options.wave_size && options.wave_size != 32 && options.wave_size != 64)
    throw UsageError(formatted("a wave has 32 or 64 lanes, not {}", *options.wave_size));
  if (options.dynamic_lds_bytes &&
      (options.dynamic_lds_bytes < 0 || options.dynamic_lds_bytes > INT32_MAX))
    throw UsageError(
        formatted("{} bytes is not a size of dynamic LDS", *options.dynamic_lds_bytes));
}

void warn_of_unknown_targets(Contents& contents) {
  std::set<std::string_view> seen;
  for (const Kernel& kernel : contents.kernels)
    if (kernel.compiled_for == nullptr && seen.insert(kernel.target.view()).second)
      contents.warnings.push_back(formatted("{}{}{}", kernel.target.view(),
                                            kernel.target ? ": " : "", notes(kernel).front().text));
}

void launch_with(const auto& given, SizeSource source, Kernel& kernel) {
  if (given.workgroup_size) kernel.offer_workgroup_size(*given.workgroup_size, source);
  if (given.shape) kernel.offer_shape(*given.shape, source);
  if (given.dynamic_lds_bytes) kernel.dynamic_lds_bytes = given.dynamic_lds_bytes;
  if (given.arguments.empty()) return;
  ArgumentValues values = kernel.arguments ? *kernel.arguments : ArgumentValues();
  values.given.insert(values.given.end(), given.arguments.begin(), given.arguments.end());
  kernel.arguments = std::make_shared<const ArgumentValues>(std::move(values));
}

Arrangement cut_to_shown(Arrangement arrangement) {
  if (const auto shown = arrangement.shown)
    arrangement.top = std::min(*shown, arrangement.top.value_or(*shown));
  return arrangement;
}

class Scanner {
 public:
  Scanner(const ScanOptions& options, const Arrangement& arrangement)
      : options_(options),
        arrangement_(arrangement),
        leading_(cut_to_shown(arrangement)),
        selection_(options),
        config_(options.config),
        entry_matched_(options.config.entries.size()) {}

  Shortlist run(const std::vector<Input>& inputs) {
    const PressureOptions& pressure = options_.pressure;
    ReadOptions reading{.limits = options_.limits,
                        .worker = options_.worker,
                        .devices = selection_.devices(),
                        .wave_size = options_.wave_size,
                        .waves_per_eu = options_.waves_per_eu,
                        .wants_source_lines = reads_code() || pressure.locate_kernels,
                        .functions_suffice = options_.functions_suffice};
    if (options_.advise || pressure.depth >= PressureDepth::peaks)
      reading.open_mir = [&](const Part& part, Contents& contents) {
        open_mir(part, pressure, contents);
      };
    Report report = walk(inputs, reading, options_.jobs, std::bind_front(&Scanner::refine, this),
                         options_.progress);
    std::size_t found = withdraw(withdrawn_files(report));
    if (has_traces()) {
      apply_traces(options_, report, std::bind_front(&Scanner::finish, this),
                   [&](const Kernel& kernel) { return keeps_its_launch(kernel); });
      found = report.kernels.size();
      if (options_.advise) widen_launches(report.kernels);
    }
    arrange(report.kernels, arrangement_);
    if (postpones()) analyse_first_rows(report);

    const Text input = inputs.size() == 1 ? Text(inputs.front().path) : Text();
    if (const auto reason = selection_.why_nothing_is_left())
      report.errors.push_back({input, {}, *reason});
    if (!options_.is_baseline)
      for (std::string& reason : selection_.targets_without_kernels())
        report.skipped.push_back({input, {}, std::move(reason)});
    report.config_path = options_.config.path;
    for (const ConfigEntry& entry : options_.config.entries)
      if (!matched(entry) && !selection_.excludes(entry.target))
        report.idle_entries.push_back(entry);
    return {std::move(report), found};
  }

 private:
  [[nodiscard]] bool reads_code() const {
    return options_.decodes_all_code() || options_.pressure.depth != PressureDepth::none;
  }

  [[nodiscard]] bool has_traces() const { return !options_.traces.empty(); }

  /// Whether the analyses wait for the launches, or until it is known which kernels are shown.
  [[nodiscard]] bool postpones() const {
    return has_traces() || ((options_.search_all_code || options_.decodes_all_code()) &&
                            leading_.top && !leading_.by_family);
  }

  /// What is said of today's launch must not be laid over the one that it is compared with.
  [[nodiscard]] bool has_stored_launch(const Kernel& kernel) const {
    return options_.is_baseline && kernel.launch_is_stored;
  }

  /// Nor today's profile over the launch that Triton compiled an older kernel for.
  [[nodiscard]] bool keeps_its_launch(const Kernel& kernel) const {
    return has_stored_launch(kernel) ||
           (options_.is_baseline && kernel.workgroup_size_from == SizeSource::launch);
  }

  std::atomic<bool>& matched(const ConfigEntry& entry) {
    return entry_matched_[&entry - options_.config.entries.data()];
  }

  /// Namesakes then share both texts.
  void demangle(Kernel& kernel) {
    const std::string_view mangled = kernel.name.view();
    if (is_worth_demangling(mangled))
      std::tie(kernel.name, kernel.demangled) =
          demangled_names_.look_up(kernel.name, [&] { return Text(demangled(mangled)); });
    else
      kernel.demangled = kernel.name;
  }

  void refine(const Place& place, Contents& contents, Advance advance) {
    for (Kernel& kernel : contents.kernels) {
      demangle(kernel);
      // Before the selection, since an entry whose kernels the user left out is fine.
      for (const ConfigEntry* entry : config_.entries_for(kernel)) {
        matched(*entry) = true;
        if (!has_stored_launch(kernel)) launch_with(*entry, SizeSource::config, kernel);
        if (options_.advise) ignore_advice(entry->ignored_advice, kernel);
      }
      if (!options_.advise) continue;
      ignore_advice(options_.ignored_advice, kernel);
      if (!has_stored_launch(kernel)) launch_with(options_, SizeSource::option, kernel);
    }
    if (options_.advise) count_instantiations(contents.kernels);
    selection_.apply(contents.kernels);
    if (contents.functions) selection_.apply(*contents.functions);
    for (Kernel& kernel : contents.kernels) answer(kernel);
    warn_of_unknown_targets(contents);

    const std::size_t found = contents.kernels.size();
    if (!has_traces()) filter(contents.kernels, arrangement_);
    std::function<void()> next;
    if (postpones())
      next = postpone(contents);
    else
      machine::analyse_code(contents.code, contents.kernels, options_, advance);
    if (options_.stream) next = options_.stream(std::exchange(contents.kernels, {}));
    contents.in_order = [this, file = place.file, found, next = std::move(next)] {
      found_.emplace_back(file, found);
      if (next) next();
    };
  }

  /// Returns what is to be done in input order.
  std::function<void()> postpone(Contents& contents) {
    // Only what decides the rows: the worst are known by their spills, and what a trace means for a
    // kernel depends on whether it has dynamic LDS.
    machine::analyse_code({contents.code.elf}, contents.kernels,
                          {.pressure = {.search_scratch = arrangement_.sort == worst_key ||
                                                          options_.pressure.search_scratch}});
    const auto code = std::make_shared<const Code>(contents.code);
    if (has_traces()) {
      const bool asks_for_more = reads_code() || options_.search_all_code || options_.keep_code ||
                                 options_.pressure.locate_kernels || options_.pressure.hash_code;
      for (Kernel& kernel : contents.kernels)
        if (asks_for_more || kernel.uses_dynamic_lds) kernel.code = code;
      return nullptr;
    }
    std::vector<Kernel> best =
        leading_.top == arrangement_.top ? std::exchange(contents.kernels, {}) : contents.kernels;
    for (Kernel& kernel : best) kernel.code = code;
    // Each keeps its code in memory, so those that cannot lead go at once.
    arrange(best, leading_);
    best.shrink_to_fit();
    return [this, best = std::move(best)]() mutable {
      std::ranges::move(best, std::back_inserter(leaders_));
      if (leaders_.size() / 2 >= leading_.top) arrange(leaders_, leading_);
    };
  }

  /// Returns how many kernels were found in the other files.
  std::size_t withdraw(const std::set<std::string_view>& files) {
    std::erase_if(leaders_,
                  [&](const Kernel& kernel) { return files.contains(kernel.file.view()); });
    std::size_t found = 0;
    for (const auto& [file, count] : found_) found += files.contains(file.view()) ? 0 : count;
    return found;
  }

  void analyse_first_rows(Report& report) {
    std::vector<Kernel>& rows = report.kernels;
    if (has_traces()) {
      for (std::size_t at = arrangement_.shown.value_or(rows.size()); at < rows.size(); ++at)
        rows[at].code = nullptr;
    } else {
      arrange(leaders_, leading_);
      rows.resize(std::max(rows.size(), leaders_.size()));
      std::ranges::move(leaders_, rows.begin());
    }
    analyse_pending_code(report, options_);
  }

  /// Applies what the options say of the launch, and works out the answers.
  void answer(Kernel& kernel) const {
    if (!has_stored_launch(kernel)) launch_with(options_, SizeSource::option, kernel);
    analyse(kernel, options_.llvm);
  }

  /// All that the user says of a launch goes before what a trace says.
  void finish(Kernel& kernel) const {
    for (const ConfigEntry* entry : config_.entries_for(kernel))
      launch_with(*entry, SizeSource::config, kernel);
    answer(kernel);
  }

  const ScanOptions& options_;
  const Arrangement& arrangement_;
  Arrangement leading_;  ///< Gives the rows whose code is needed.
  Selection selection_;
  NameCache<Text> demangled_names_;
  ConfigMatcher config_;
  std::vector<std::atomic<bool>> entry_matched_;
  std::vector<std::pair<Text, std::size_t>> found_;  ///< The kernels of each part, by its file.
  std::vector<Kernel> leaders_;  ///< The candidates for those, each with its code.
};

}  // namespace

std::string_view version() { return GFXOCC_VERSION; }

Shortlist scan_and_arrange(const std::vector<Input>& inputs, const ScanOptions& options,
                           const Arrangement& arrangement) {
  check(options);
  return Scanner(options, arrangement).run(inputs);
}

Report scan(const std::vector<Input>& inputs, const ScanOptions& options) {
  return scan_and_arrange(inputs, options, {}).report;
}

}  // namespace gfxocc
