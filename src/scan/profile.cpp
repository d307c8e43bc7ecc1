#include "scan/profile.hpp"

#include <llvm/ADT/StringExtras.h>

#include <map>
#include <set>
#include <unordered_map>

#include "gfxocc/names.hpp"
#include "model/note_code.hpp"
#include "read/logs/profile_folder.hpp"
#include "read/logs/trace.hpp"
#include "scan/measured_code.hpp"
#include "support/demangle.hpp"
#include "support/input_error.hpp"
#include "support/ranking.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

/// Demanglers differ in their spaces, as in `> >`.
std::string without_spaces(std::string_view name) {
  std::string key(name);
  std::erase(key, ' ');
  return key;
}

/// What is left of `ns::f<int>(float*)` when a profiler truncates names: `f`.
std::string bare_name(std::string_view demangled) {
  llvm::StringRef name = short_name(demangled);
  for (int depth = 0; name.ends_with(">") || (depth > 0 && !name.empty()); name = name.drop_back())
    depth += (name.back() == '>' ? 1 : 0) - (name.back() == '<' ? 1 : 0);
  return (name.contains("::") ? name.rsplit("::").second : name).str();
}

/// Finds kernels by any of the ways in which profilers write a name, the most exact first.
class NameIndex {
 public:
  explicit NameIndex(const std::vector<Kernel>& kernels) {
    for (const Kernel& kernel : kernels) {
      const std::string_view name = kernel.demangled.view();
      spellings_[0][without_spaces(name)].push_back(&kernel);
      spellings_[1][without_spaces(short_name(name))].push_back(&kernel);
      spellings_[2][bare_name(name)].push_back(&kernel);
    }
  }

  [[nodiscard]] std::vector<const Kernel*> find(std::string_view traced) const {
    const std::string key = without_spaces(demangled(traced));
    for (const auto& spelling : spellings_)
      if (const auto found = spelling.find(key); found != spelling.end()) return found->second;
    return {};
  }

 private:
  std::array<std::unordered_map<std::string, std::vector<const Kernel*>>, 3> spellings_;
};

bool could_have_run(const Kernel& kernel, const TracedLaunch& launch) {
  const Range sizes = kernel.declared_workgroup_size.value_or(any_workgroup_size);
  if (launch.workgroup_size < sizes.min || launch.workgroup_size > sizes.max) return false;
  if (kernel.workgroup_size_from != SizeSource::launch) return true;
  // Triton's variants share a name, and each knows its own launch.
  return kernel.workgroup_size == launch.workgroup_size &&
         (!launch.lds_bytes ||
          round_up(*launch.lds_bytes, traced_lds_granule) ==
              round_up(kernel.all_lds_bytes().value_or(0), traced_lds_granule));
}

/// One kernel for each target, or all the candidates if the name does not tell which one ran.
struct Match {
  std::vector<const Kernel*> kernels;
  bool is_certain = false;
};

Match match(const NameIndex& index, const TracedLaunch& launch) {
  std::vector<const Kernel*> named = index.find(launch.name);
  std::erase_if(named, [&](const Kernel* kernel) {
    return launch.chip != nullptr && kernel->compiled_for != nullptr &&
           !runs_on(*kernel->compiled_for, *launch.chip);
  });
  if (named.empty()) return {};
  const bool one_name = llvm::all_of(
      named, [&](const Kernel* kernel) { return kernel->name.view() == named[0]->name.view(); });
  if (!one_name) return {named, false};
  if (llvm::any_of(named, [&](const Kernel* kernel) { return could_have_run(*kernel, launch); }))
    std::erase_if(named, [&](const Kernel* kernel) { return !could_have_run(*kernel, launch); });

  // Copies in several translation units are one kernel.
  std::map<std::string, const Kernel*> by_target;
  Match certain{{}, true};
  for (const Kernel* kernel : named) {
    const auto [first, is_new] = by_target.try_emplace(full_target(*kernel), kernel);
    if (is_new) certain.kernels.push_back(kernel);
    if (resources_of(*first->second) != resources_of(*kernel)) return {named, false};
  }
  return certain;
}

Kernel launched(Kernel kernel, const TracedLaunch& launch) {
  kernel.offer_workgroup_size(launch.workgroup_size, SizeSource::launch);
  if (launch.shape) kernel.offer_shape(*launch.shape, SizeSource::launch);
  if (kernel.compiled_for != nullptr && launch.chip != kernel.compiled_for &&
      kernel.chip == nullptr)
    kernel.chip = launch.chip;
  if (kernel.product == nullptr) kernel.product = launch.product;
  if (!launch.lds_bytes) {
    if (!kernel.dynamic_lds_bytes && !kernel.uses_dynamic_lds)
      add_note(kernel, NoteCode::profile_without_dynamic_lds,
               "This kind of profile leaves out dynamic LDS, so any counts as "
               "0; give it with --dynamic-lds.");
    return kernel;
  }
  const ByteCount known = kernel.all_lds_bytes().value_or(0);
  const bool agrees =
      launch.lds_is_rounded && round_up(known, traced_lds_granule) == *launch.lds_bytes;
  kernel.dynamic_lds_bytes =
      std::max<ByteCount>((agrees ? known : *launch.lds_bytes) - kernel.lds_bytes.value_or(0), 0);
  return kernel;
}

struct Profiles {
  std::vector<TracedLaunch> launches;
  CodeProfile code;
};

void read_profile(const std::string& path, Profiles& all, Report& report) {
  const Bytes file = path == "-" ? Bytes::read_standard_input() : Bytes::map_file(path);
  if (const std::optional<Bytes> text = as_text(file); text && is_code_profile(text->view())) {
    if (!all.code.add_file(text->view(), path))
      report.warnings.push_back(formatted("{}: no instruction of this profile ran", path));
    return;
  }
  Trace trace = read_trace(file, path);
  std::ranges::move(trace.launches, std::back_inserter(all.launches));
  for (const std::string& warning : trace.warnings)
    report.warnings.push_back(formatted("{}: {}", path, warning));
}

Profiles read_profiles(const std::vector<std::string>& paths, Report& report) {
  Profiles all;
  for (const std::string& named : paths) {
    const std::vector<std::string> files = profiles_at(named);
    if (files.empty())
      report.errors.push_back(
          {named,
           {},
           "it holds no profile that gfxocc knows by its name, such as pmc_perf.csv, "
           "*_results.db, *_kernel_trace.csv or code.json; name the file itself"});
    for (const std::string& path : files) {
      try {
        read_profile(path, all, report);
      } catch (const InputError& error) {
        report.errors.push_back({path, {}, error.what()});
      }
    }
  }
  return all;
}

UnmatchedLaunch unmatched(const TracedLaunch& launch, const Match& found) {
  std::set<std::string> candidates;
  for (const Kernel* kernel : found.kernels)
    candidates.insert(
        formatted("{} in {}", kernel->name.view(), full_path(kernel->file, kernel->member)));
  return {
      launch.name, launch.workgroup_size, launch.totals, {candidates.begin(), candidates.end()}};
}

/// Sets each row's share of the time, and sorts the longest first; equals keep their order.
template <class Row, class LaunchOf>
void rank(std::vector<Row>& rows, const Launch& everything, LaunchOf launch_of) {
  sort_greatest_first(rows, [&](Row& row) {
    Launch& launch = launch_of(row);
    if (everything.nanoseconds > 0)
      launch.time_share = *launch.nanoseconds / *everything.nanoseconds;
    return launch.time_share.value_or(static_cast<double>(launch.dispatches));
  });
}

}  // namespace

void apply_traces(const ScanOptions& options, Report& report,
                  const std::function<void(Kernel&)>& finish,
                  const std::function<bool(const Kernel&)>& keeps_its_launch) {
  const NameIndex index(report.kernels);
  Launch everything;
  std::vector<std::pair<Kernel, Launch>> rows;
  std::map<std::tuple<const Kernel*, const Target*, const Product*, int, std::optional<ByteCount>>,
           std::size_t>
      positions;
  std::set<const Kernel*> ran;
  report.unmatched.emplace();

  const Profiles profiles = read_profiles(options.traces, report);
  for (const TracedLaunch& launch : profiles.launches) {
    everything.add(launch.totals);
    const Match found = match(index, launch);
    if (!found.is_certain) {
      report.unmatched->push_back(unmatched(launch, found));
      continue;
    }
    for (const Kernel* kernel : found.kernels) {
      if (keeps_its_launch(*kernel)) continue;
      Kernel row = launched(*kernel, launch);
      const auto [position, is_new] = positions.try_emplace(
          {kernel, row.chip, row.product, launch.workgroup_size, row.dynamic_lds_bytes},
          rows.size());
      if (is_new) rows.emplace_back(std::move(row), Launch());
      if (Kernel& first = rows[position->second].first; first.shape != launch.shape)
        first.shape.reset();
      rows[position->second].second.add(launch.totals);
      ran.insert(kernel);
    }
  }

  rank(rows, everything, [](auto& row) -> Launch& { return row.second; });
  rank(*report.unmatched, everything, [](UnmatchedLaunch& row) -> Launch& { return row.launch; });
  std::vector<Kernel> kernels;
  for (auto& [kernel, launch] : rows) {
    kernel.launch = std::make_shared<const Launch>(launch);
    finish(kernels.emplace_back(std::move(kernel)));
  }
  for (Kernel& kernel : report.kernels)
    if (!ran.contains(&kernel)) kernels.push_back(std::move(kernel));
  report.kernels = std::move(kernels);
  // What was measured of today's code says nothing of an earlier build, nor of a trial build, of
  // which only the counts are read.
  if (options.is_baseline || !options.decodes_all_code()) return;
  // Code is kept where a build is scanned one source file at a time.
  const bool is_selection =
      !options.kernel.empty() || !options.exclude.empty() || options.keep_code;
  attach_measured_code(profiles.code, is_selection, report);
}

}  // namespace gfxocc
