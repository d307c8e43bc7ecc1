// The command line as plain values.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gfxocc/analysis.hpp"
#include "gfxocc/check.hpp"
#include "gfxocc/scan.hpp"
#include "gfxocc/sweep.hpp"
#include "render/output.hpp"
#include "scan/arrange.hpp"

namespace gfxocc::cli {

enum class Exit {
  done = 0,
  findings = 1,
  usage = 2,
  unreadable = 3,
};

struct Options {
  Exit (*command)(const Options&) = nullptr;
  std::string_view command_name;
  std::vector<std::vector<std::string>> given;  ///< The options that bear on results, with values.

  std::vector<Input> inputs;
  ScanOptions scan;
  std::string config_path;  ///< Empty for the nearest gfxocc.toml.
  bool no_config = false;
  Arrangement arrangement;
  Calculation calculation;  ///< Also the target and mode of `targets`.

  Budgets budgets;
  std::string baseline;
  bool update_baseline = false;
  BaselineRules baseline_rules;  ///< `diff` takes what they ignore.

  std::string explained_rule;  ///< A code of advice.

  std::vector<Axis> axes;
  std::vector<std::string> compiler_command;
  std::string build_folder;  ///< With compile_commands.json.
  std::string triton_python;
  std::vector<int> waves;
  std::vector<int> bounds;

  Format format = Format::table;
  std::string output_path;  ///< Empty for standard output.
  /// If set, it is called last before that file is replaced, and throws to keep the old one.
  std::function<void()> before_replacing;
  bool no_source = false;
  bool instructions = false;
  bool all = false;
  bool full_names = false;

  /// The pages of `scan` and `check` are those that CI publishes, so they must be asked for source.
  [[nodiscard]] bool quotes_source() const {
    const bool is_published = command_name == "scan" || command_name == "check";
    return !no_source && (!is_published || !scan.pressure.source_dirs.empty());
  }
};

/// The options, or the text that answers `--help` or `--version`. Throws UsageError.
std::variant<Options, std::string> parse_arguments(std::vector<std::string> arguments);

}  // namespace gfxocc::cli
