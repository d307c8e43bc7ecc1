// The program's streams. Results go to standard output or `-o`, and all else to standard error.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "cli/options.hpp"

namespace gfxocc::cli {

class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A writer throws this to leave the file of `-o` as it was.
class KeepOldFile : public std::exception {};

using Writer = std::function<void(const Output&)>;

/// Gives `write` the output that the options name. A file appears whole or not at all.
/// False if the reader went away, as `head` does: that is no error, and changes no exit status.
bool write_output(const Options& options, const Writer& write);

bool writes_to_terminal(const Options& options);

/// Whether a long result is shown as a summary.
bool abridges(const Options& options);

void print(std::string_view text);

/// A line on standard error, such as `gfxocc: error: ...`.
void say(std::string_view kind, std::string_view message);

void say_each(std::string_view kind, std::span<const Error> errors);

/// A counter on a terminal's standard error, which appears only once the work has become long.
class ProgressLine {
 public:
  /// "Finished build 3 of 8", or "Reading: 37%".
  enum class Counts : std::uint8_t { pieces, percent };

  explicit ProgressLine(std::string activity, Counts counts = Counts::pieces)
      : activity_(std::move(activity)), counts_(counts) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  /// Empty if standard error is not a terminal.
  Progress callback();

 private:
  using Clock = std::chrono::steady_clock;
  std::string activity_;
  Counts counts_;
  Clock::time_point next_update_ = Clock::now() + std::chrono::milliseconds(400);
  bool visible_ = false;
};

}  // namespace gfxocc::cli
