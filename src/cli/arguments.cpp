#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/manual.hpp"
#include "cli/value_kinds.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

/// Declares one command's arguments.
class Command {
 public:
  Command(CLI::App* app, Options& options) : options(options), app_(app) {}

  /// The heading in `--help` of the options that are declared from here on.
  void heading(const std::string& text) { app_->option_defaults()->group(text); }

  /// A later value overrides an earlier one.
  template <class Value, class Destination>
  CLI::Option* value(const std::string& names, Destination& destination, const Kind<Value>& kind,
                     const std::string& help) {
    return each(names, kind, help,
                [&destination](Value parsed) { destination = std::move(parsed); });
  }

  template <class Value>
  CLI::Option* list(const std::string& names, std::vector<Value>& destination,
                    const Kind<Value>& kind, const std::string& help) {
    return each(names, kind, help,
                [&destination](Value parsed) { destination.push_back(std::move(parsed)); });
  }

  template <class Value, class Take>
  CLI::Option* each(const std::string& names, const Kind<Value>& kind, const std::string& help,
                    const Take& take) {
    const auto parse_all = [=](const CLI::results_t& words) {
      for (const std::string& word : words) {
        std::optional<Value> parsed = kind.parse(word);
        if (!parsed)
          throw UsageError(formatted("{}: '{}' is not {}", names.substr(names.rfind(',') + 1), word,
                                     kind.expected));
        take(std::move(*parsed));
      }
      return true;
    };
    return app_->add_option(names, parse_all, help)->type_name(kind.name)->take_all();
  }

  void flag(const std::string& names, bool& destination, const std::string& help) {
    app_->add_flag_callback(names, [&destination] { destination = true; }, help);
  }

  CLI::Option* input(const std::string& name, const std::string& help) {
    return each(name, text(""), help,
                [&all = options.inputs](std::string path) { all.push_back({std::move(path)}); });
  }

  void inputs() {
    input("PATH", "Objects, programs, libraries, packages or folders; - is standard input")
        ->expected(-1)
        ->allow_extra_args()
        ->required();
  }

  Options& options;

 private:
  CLI::App* app_;
};

/// Those that every command has, and then `own`.
Choices<Format> formats_with(std::initializer_list<Format> own) {
  // In the order of `Format`.
  constexpr std::array names{"table", "json", "csv",  "markdown",
                             "sarif", "llvm", "html", "diagnostics"};
  std::vector formats{Format::table, Format::json, Format::csv, Format::markdown};
  formats.insert(formats.end(), own);
  Choices<Format> choices;
  for (const Format format : formats)
    choices.emplace_back(names.at(static_cast<std::size_t>(format)), format);
  return choices;
}

/// Any other extension than those of gfxocc's formats gets a table.
Format format_by_extension(const std::string& path, const Kind<Format>& offered) {
  std::string name = llvm::sys::path::extension(path).ltrim('.').lower();
  if (name == "md") name = "markdown";
  if (name == "htm") name = "html";
  const std::optional<Format> format = offered.parse(name);
  if (!format && (name == "html" || name == "sarif"))
    throw UsageError(formatted("-o {}: this command cannot write {}; its formats are {}", path,
                               llvm::StringRef(name).upper(), offered.name));
  return format.value_or(Format::table);
}

void output_arguments(Command& command, std::initializer_list<Format> own_formats,
                      const char* help_for_all = "Show every row and kernel, also in a terminal") {
  Options& options = command.options;
  const Kind<Format> kind = one_of(formats_with(own_formats));
  command.heading("Output");
  const CLI::Option* format =
      command.value("-f,--format", options.format, kind,
                    "The format; by default the extension of -o decides, or it is a table");
  command.each("-o,--output", text("FILE"), "Write to this file in place of standard output",
               [&options, kind, format](const std::string& path) {
                 options.output_path = path == "-" ? "" : path;
                 if (format->count() == 0) options.format = format_by_extension(path, kind);
               });
  command.flag("--all", options.all, help_for_all);
  command.flag("--full-names", options.full_names, "Do not shorten long names");
}

Kind<Llvm> llvm_version() {
  Choices<Llvm> releases;
  for (const Llvm release : llvm_releases)
    releases.emplace_back(std::to_string(static_cast<int>(release)), release);
  return one_of(releases);
}

Kind<int> wave_size() { return one_of<int>({{"32", 32}, {"64", 64}}); }

Kind<std::string> source_dir() {
  return {"DIR|OLD=NEW", "a folder or OLD=NEW", [](const std::string& value) {
            const bool valid =
                llvm::StringRef(value).contains('=') || llvm::sys::fs::is_directory(value);
            return valid ? std::optional(value) : std::nullopt;
          }};
}

void reading_arguments(Command& command) {
  ScanOptions& scan = command.options.scan;
  command.heading("Which kernels");
  command.each(
      "-t,--target", devices(),
      "Only code for this GPU, such as gfx942 or MI300X; also the GPU of a log",
      [&scan](const std::vector<std::string>& names) { llvm::append_range(scan.targets, names); });
  command.value("-k,--kernel", scan.kernel, text("REGEX"),
                "Only kernels whose mangled or demangled name contains a match");
  command.each("--exclude", text("REGEX"),
               "Leave out kernels whose name matches; you can repeat it",
               [&all = scan.exclude](const std::string& pattern) {
                 if (pattern.empty()) return;
                 all = all.empty() ? pattern : formatted("(?:{})|(?:{})", all, pattern);
               });
  command.heading("How they are launched");
  command.each("--wg", workgroup(),
               "The workgroup (block) size, such as 256, or its shape, such as 16x16",
               [&scan](Workgroup given) { std::tie(scan.workgroup_size, scan.shape) = given; });
  command.value("--wave", scan.wave_size, wave_size(),
                "Lanes in a wave, for logs and other inputs that do not say");
  command.value("--dynamic-lds", scan.dynamic_lds_bytes, size(),
                "The LDS (shared memory) that the launch adds, such as 32k");
  command.list("--arg", scan.arguments, argument_value(),
               "The value of a kernel argument, by its name or its position from 0");
  command.list("--trace", scan.traces, text("FILE"),
               "A profile from rocprof, with launches, a thread trace or PC samples");
  command.value("--config", command.options.config_path, path("FILE"),
                "Read launch sizes and limits from this file, not the nearest gfxocc.toml");
  command.flag("--no-config", command.options.no_config, "Do not look for gfxocc.toml");
  command.heading("Reading");
  command.list("--source-dir", scan.pressure.source_dirs, source_dir(),
               "Look for source files here, or replace the start of their paths");
  command.flag("--no-source", command.options.no_source, "Put no source text in any output");
  command.value("--llvm", scan.llvm, llvm_version(),
                "Give the occupancy that this LLVM would print; default: the input's own");
  command.value("-j,--jobs", scan.jobs, number(0, 1024),
                "Threads to work on; default: one per core");
  command.heading("Limits");
  command.value("--max-depth", scan.limits.depth, number(1, 256),
                "The deepest nesting of archives and bundles; default 16");
  command.value("--max-unpacked", scan.limits.unpacked, size(),
                "The most bytes to unpack from one file; default 64G");
  command.value("--max-ratio", scan.limits.ratio, number(1),
                "The highest ratio of unpacked to packed size; default 500");
  command.value("--time-limit", scan.worker.seconds, number(1),
                "Seconds that LLVM may spend on one file of assembly or IR");
  command.value("--memory-limit", scan.worker.memory, size(),
                "Memory that LLVM may take for one such file; default 1G or more");
}

void arrangement_arguments(Command& command) {
  Arrangement& arrangement = command.options.arrangement;
  Choices<Limiter> limiters;
  for (const Limiter limiter : all_limiters) limiters.emplace_back(name_of(limiter), limiter);
  Choices<std::string> keys;
  for (const std::string& key : sort_keys()) keys.emplace_back(key, key);
  command.heading("Which kernels");
  command
      .list("--limiter", arrangement.limiters, one_of(limiters),
            "Only kernels whose waves this resource limits")
      ->delimiter(',');
  command.flag("--spilling", arrangement.only_spilling, "Only kernels that spill VGPRs or SGPRs");
  command.flag("--scratch", arrangement.only_with_scratch,
               "Only kernels that use scratch memory, for spills or anything else");
  command.value("--sort", arrangement.sort, one_of(keys),
                "Order the kernels by this, the worst first; default: as in the input");
  command.value("--top", arrangement.top, number(1), "Only the first N kernels in that order");
}

void kernel_list_arguments(Command& command,
                           std::initializer_list<Format> own_formats = {Format::html}) {
  command.inputs();
  reading_arguments(command);
  arrangement_arguments(command);
  output_arguments(command, own_formats);
}

void mode_arguments(Command& command) {
  Calculation& calculation = command.options.calculation;
  command.value("--wg", calculation.workgroup_size, workgroup_range(),
                "The workgroup (block) size; default 256");
  command.value("--wave", calculation.mode.wave_size, wave_size(),
                "Lanes in a wave; default: 32 where there is a choice");
  command.flag("--cu-mode", calculation.mode.cu_mode,
               "Each workgroup runs on one CU and not on a WGP, as with -mcumode");
}

void calc_arguments(Command& command) {
  Calculation& calculation = command.options.calculation;
  command
      .value("-t,--target", calculation.target, text("TARGET"), "The GPU, such as gfx942 or MI300X")
      ->required();
  command.value("--vgprs", calculation.vgprs, number(0),
                "Vector registers (VGPRs), without the AGPRs");
  command.value("--agprs", calculation.agprs, number(0), "Accumulation registers (AGPRs)");
  command.value("--sgprs", calculation.sgprs, number(0),
                "Scalar registers (SGPRs), as compilers report them");
  command.value("--lds", calculation.lds_bytes, size(),
                "The LDS (shared memory) that the kernel declares, such as 16k");
  command.value("--dynamic-lds", calculation.dynamic_lds_bytes, size(),
                "The LDS that the launch adds");
  mode_arguments(command);
  command.value("--waves-per-eu", calculation.waves_per_eu, waves_per_eu(),
                "Pad the registers as the compiler would for this amdgpu_waves_per_eu");
  command.value("--dynamic-vgpr-block", calculation.dynamic_vgpr_block,
                one_of<int>({{"0", 0}, {"16", 16}, {"32", 32}}), "Block size of dynamic VGPRs");
  command.value("--llvm", calculation.llvm, llvm_version(),
                "Give the occupancy that this LLVM would print; default 22");
  output_arguments(command, {Format::html});
}

void ignore_argument(Command& command, const std::string& help) {
  using Ignored = std::variant<Metric, std::string>;
  Choices<Ignored> choices;
  for (const Metric metric : all_metrics) choices.emplace_back(name_of(metric), metric);

  const auto take = [&options = command.options](Ignored ignored) {
    if (const auto* metric = std::get_if<Metric>(&ignored))
      options.baseline_rules.ignored.add(*metric);
    else
      options.scan.ignored_advice.push_back(std::get<std::string>(std::move(ignored)));
  };
  command.each("--ignore", advice_code("NAME", choices), help, take)->delimiter(',');
}

void ignored_changes_argument(Command& command) {
  ignore_argument(command,
                  "Do not judge by these changes: waves, vgpr_spills, sgpr_spills, scratch, "
                  "dynamic_stack, loop_spills, or the code of a rule of advice");
}

void check_arguments(Command& command) {
  Options& options = command.options;
  Budgets& budgets = options.budgets;
  command.inputs();
  command.value("--baseline", options.baseline, path("PATH"),
                "Fail on kernels that are worse than in this baseline or earlier build");
  command.flag("--update-baseline", options.update_baseline,
               "Write this build into the file of --baseline");
  ignored_changes_argument(command);
  command
      .each("--fail-on",
            one_of<Verdict>({{"added", Verdict::added}, {"removed", Verdict::removed}}),
            "Also fail on kernels that were added or removed since the baseline",
            [&options](Verdict verdict) { options.baseline_rules.fail_on.add(verdict); })
      ->delimiter(',');
  command
      .list("--forbid", options.baseline_rules.forbidden_advice,
            advice_code<std::string>("CODE", {{"all", "all"}}),
            "Fail on advice from these rules, or from any rule with `all`")
      ->delimiter(',');
  command.value("--min-waves", budgets.min_waves, waves_per_simd(),
                "Fail below this many waves per SIMD on the hardware");
  command.value("--max-spills", budgets.max_spills, number(0),
                "Fail above this many VGPR plus SGPR spills");
  command.value("--max-vgpr-spills", budgets.max_vgpr_spills, number(0),
                "Fail above this many VGPR spills");
  command.value("--max-loop-spills", budgets.max_loop_spills, number(0),
                "Fail above this many scratch spill instructions inside loops");
  command.value("--max-lds-ways", budgets.max_lds_ways, number(1),
                "Fail if over N lanes take turns at an LDS bank, or if that is unknown");
  command.value("--max-scratch", budgets.max_scratch, size(),
                "Fail above this much scratch per lane");
  command.value("--max-vgprs", budgets.max_vgprs, number(0),
                "Fail above this many VGPRs, AGPRs included");
  command.value("--max-sgprs", budgets.max_sgprs, number(0),
                "Fail above this many SGPRs, reserved ones included");
  command.value("--max-lds", budgets.max_lds, size(),
                "Fail above this much LDS, static plus dynamic");
  reading_arguments(command);
  output_arguments(command, {Format::sarif, Format::html});
}

/// For a command that runs the user's compiler.
void build_arguments(Command& command) {
  command.heading("Options");
  command.value("--triton", command.options.triton_python, path("PYTHON", "a Python program"),
                "Compile the changes to Triton's kernels with the Triton of this Python");
  command.heading("Limits");
  command.value("--build-time-limit", command.options.scan.worker.build_seconds, number(1),
                "Seconds that one build may take; default: no limit, or 60 with --triton");
}

void sweep_arguments(Command& command) {
  Options& options = command.options;
  command.input("FILE", "In place of a command: LLVM IR, or an entry of Triton's cache");
  command.list("--set", options.axes, axis(),
               "Try these values for {NAME} in your command, or for an option of Triton");
  command
      .each("--waves", range(".."), "Try these minimums of waves per SIMD, such as 1..8 or 2,4",
            [&options](Range levels) {
              for (int waves = levels.min; waves <= levels.max; ++waves)
                options.waves.push_back(waves);
            })
      ->delimiter(',');
  command
      .list("--bound", options.bounds, number(1, max_workgroup_size),
            "Try these bounds on the workgroup size, such as 256,512")
      ->delimiter(',');
  reading_arguments(command);
  build_arguments(command);
  output_arguments(command, {Format::html});
}

void advise_arguments(Command& command) {
  command.input("PATH", "Compiled files or folders; with -p, source files")
      ->expected(-1)
      ->allow_extra_args();
  command.value("-p,--build", command.options.build_folder, path("DIR"),
                "Take the compile commands from this folder's compile_commands.json");
  command.value("--explain", command.options.explained_rule, advice_code(),
                "Explain one rule, such as lds_conflict: its cost and its cure");
  ignore_argument(command, "Give no advice from these rules, such as next_level,workgroup_size");
  reading_arguments(command);
  build_arguments(command);
  arrangement_arguments(command);
  output_arguments(command, {Format::sarif, Format::diagnostics, Format::html},
                   "Show every kernel, and also the advice that would save under 5%");
}

void pressure_arguments(Command& command) {
  kernel_list_arguments(command, {Format::llvm, Format::html});
  command.flag("--instructions", command.options.instructions, "List every instruction");
}

void cycles_arguments(Command& command) {
  kernel_list_arguments(command);
  command.flag("--instructions", command.options.instructions,
               "List every instruction of the trip");
}

void plain_list_arguments(Command& command) { kernel_list_arguments(command); }

void scan_arguments(Command& command) {
  kernel_list_arguments(command);
  command.value("--group", command.options.arrangement.by_family, one_of<bool>({{"family", true}}),
                "Print one row for all instantiations of a template, over all targets");
  command.flag("--functions", command.options.scan.functions_suffice,
               "Also list the device functions of assembly and IR");
}

void targets_arguments(Command& command) {
  command.value("TARGET,-t,--target", command.options.calculation.target, text(""),
                "The GPU, such as gfx942 or MI300X; without it, all are listed");
  mode_arguments(command);
  output_arguments(command, {});
}

void diff_arguments(Command& command) {
  command.input("OLD", "The earlier build: a file, a folder or a saved scan")->required();
  command.input("NEW", "The later build: a file, a folder or a saved scan")->required();
  ignored_changes_argument(command);
  reading_arguments(command);
  output_arguments(command, {Format::sarif, Format::html});
}

struct CommandRow {
  std::string_view name;
  const char* summary;
  help::Text help;
  void (*declare)(Command&);
  Exit (*run)(const Options&);
};

constexpr auto commands = std::to_array<CommandRow>({
    {"advise", "Say what to change in each kernel, and prove it with your compiler", help::advise,
     advise_arguments, run_advise},
    {"cycles", "Show what holds a kernel's hot loop back", help::cycles, cycles_arguments,
     run_cycles},
    {"pressure", "Show which source lines hold the registers, and what spills", help::pressure,
     pressure_arguments, run_pressure},
    {"memory", "Find LDS bank conflicts and uncoalesced global accesses", help::memory,
     plain_list_arguments, run_memory},
    {"scan", "List every kernel with its registers, LDS, spills and waves", help::scan,
     scan_arguments, run_scan},
    {"explain", "Show how a kernel's occupancy is worked out", help::explain, plain_list_arguments,
     run_explain},
    {"calc", "Work out the occupancy from counts that you give, without a file", help::calc,
     calc_arguments, run_calc},
    {"targets", "List the known GPUs and their limits", help::targets, targets_arguments,
     run_targets},
    {"diff", "Compare two builds", help::diff, diff_arguments, run_diff},
    {"check", "Fail if a kernel breaks a limit or got worse, for CI", help::check, check_arguments,
     run_check},
    {"sweep", "Compile variants of a kernel, and mark those worth timing", help::sweep,
     sweep_arguments, run_sweep},
});

/// Only the chosen one, if there is one: declaring them all takes a quarter of a short run.
void declare_commands(CLI::App& program, Options& options, const CommandRow* chosen,
                      bool describe_in_full) {
  for (const CommandRow& row : commands) {
    if (chosen != nullptr && chosen != &row) continue;
    const char* description = describe_in_full ? row.help.about : row.summary;
    Command command(
        program.add_subcommand(std::string(row.name), description)->footer(row.help.examples),
        options);
    row.declare(command);
  }
  // Listed for the help alone: main() hands it its arguments unparsed.
  program.add_subcommand(std::string(llvm_calculator_name),
                         "Stand in for LLVM's occupancy calculator, with the same flags");
}

std::vector<std::vector<std::string>> given_options(const CLI::App& command) {
  std::vector<std::vector<std::string>> given;
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0 || !option->nonpositional() ||
        llvm::is_contained<std::string_view>(
            {"--format", "--output", "--jobs", "--all", "--full-names"}, option->get_name()))
      continue;
    for (const std::string& value : option->results()) {
      given.push_back({option->get_name()});
      if (option->get_expected_min() > 0) given.back().push_back(value);
    }
  }
  return given;
}

/// A first word that is no command is taken for a file, so `advice` would be a missing file.
void refuse_misspelt_command(const std::string& word) {
  for (const CommandRow& command : commands)
    if (llvm::StringRef(word).edit_distance_insensitive(command.name) <= 1 &&
        !llvm::sys::fs::exists(word))
      throw UsageError(formatted("'{}' is neither a command nor a file; did you mean `gfxocc {}`?",
                                 word, command.name));
}

}  // namespace

std::variant<Options, std::string> parse_arguments(std::vector<std::string> arguments) {
  if (arguments.empty()) throw UsageError("name a file or a command; `gfxocc --help` has examples");
  const bool is_about_program = llvm::is_contained<std::string_view>(
      {"-h", "--help", "--version", manual_flag, completion_flag}, arguments.front());
  const auto find_command = [&] {
    return std::ranges::find(commands, arguments.front(), &CommandRow::name);
  };
  if (!is_about_program && find_command() == commands.end()) {
    refuse_misspelt_command(arguments.front());
    arguments.insert(arguments.begin(), "scan");
  }
  const CommandRow* chosen = is_about_program ? nullptr : &*find_command();

  Options options{.command = chosen != nullptr ? chosen->run : nullptr};
  CLI::App program(help::overview.about, "gfxocc");
  program.set_version_flag("--version", formatted("gfxocc {}", version()));
  program.footer(help::overview.examples)->require_subcommand(1);
  const std::string command = arguments.front();
  declare_commands(program, options, chosen, chosen != nullptr || command == manual_flag);

  const bool takes_compiler = command == "sweep" || command == "advise";
  if (command == manual_flag) return manual_page(program);
  if (command == completion_flag) return completions(program, std::span(arguments).subspan(1));
  if (const auto dashes = std::ranges::find(arguments, "--");
      takes_compiler && dashes != arguments.end()) {
    options.compiler_command.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }
  std::ranges::reverse(arguments);
  try {
    program.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return program.help();
  } catch (const CLI::CallForVersion& version) {
    return formatted("{}\n", version.what());
  } catch (const CLI::ParseError& error) {
    const bool may_lack_dashes =
        takes_compiler && options.compiler_command.empty() &&
        error.get_exit_code() == static_cast<int>(CLI::ExitCodes::ExtrasError);
    throw UsageError(formatted("{}; {}see `gfxocc {} --help`", error.what(),
                               may_lack_dashes ? "a compile command goes after `--`; " : "",
                               command));
  }
  if (chosen != nullptr) {
    options.command_name = chosen->name;
    options.given = given_options(*program.get_subcommand(command));
  }
  return options;
}

}  // namespace gfxocc::cli
