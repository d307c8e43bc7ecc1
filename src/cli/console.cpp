#include "cli/console.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include "cli/pending_file.hpp"
#include "gfxocc/names.hpp"
#include "render/escape.hpp"
#include "support/file_changes.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

constexpr std::string_view erase_line = "\r\x1b[K";

class PipeClosed : public std::exception {};

void check_written(std::error_code error, std::string_view name) {
  if (error == std::errc::broken_pipe) throw PipeClosed();
  if (error) throw OutputError(formatted("cannot write {}: {}", name, error.message()));
}

void write_stream(llvm::raw_fd_ostream& stream, std::string_view name, Output output,
                  const Writer& write) {
  // Renderers write in large pieces, and a buffer would meet the error again when it is destroyed.
  stream.SetUnbuffered();
  output.write = [&](std::string_view text) {
    stream << text;
    const std::error_code error = stream.error();
    stream.clear_error();
    check_written(error, name);
  };
  write(output);
}

void replace_file(const Options& options, const Output& output, const Writer& write) try {
  const std::string& path = options.output_path;
  PendingFile file(path);
  llvm::raw_fd_ostream stream(file.descriptor(), /*shouldClose=*/false);
  write_stream(stream, path, output, write);
  require_whole_files();
  if (options.before_replacing) options.before_replacing();
  file.keep();
} catch (const std::system_error& error) {
  check_written(error.code(), options.output_path);
}

/// The descriptor that a path such as /dev/stdout stands for. A new file in its place would take
/// with it what others wrote there.
std::optional<int> open_descriptor(llvm::StringRef path) {
  fs::file_status named;
  for (const int descriptor : {1, 2})
    if (fs::file_status open;
        !fs::status(path, named) && !fs::status(descriptor, open) && fs::equivalent(named, open))
      return descriptor;
  int descriptor = 0;
  const bool is_one = path.consume_front("/dev/fd/") || path.consume_front("/proc/self/fd/");
  if (is_one && !path.getAsInteger(10, descriptor) && descriptor > 0) return descriptor;
  return std::nullopt;
}

void write_to_path(const Options& options, const Output& output, const Writer& write) {
  const std::string& path = options.output_path;
  if (const std::optional<int> descriptor = open_descriptor(path)) {
    llvm::raw_fd_ostream stream(*descriptor, /*shouldClose=*/false);
    return write_stream(stream, path, output, write);
  }
  if (!fs::exists(path) || fs::is_regular_file(path)) return replace_file(options, output, write);

  // A device or a pipe cannot be replaced.
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  check_written(error, path);
  write_stream(stream, path, output, write);
}

bool wants_colour() {
  return Process::GetEnv("NO_COLOR").value_or("").empty() && Process::GetEnv("TERM") != "dumb";
}

}  // namespace

bool writes_to_terminal(const Options& options) {
  return options.output_path.empty() && Process::StandardOutIsDisplayed();
}

bool abridges(const Options& options) {
  return writes_to_terminal(options) && options.format == Format::table && !options.all;
}

bool write_output(const Options& options, const Writer& write) try {
  Output output{.format = options.format,
                .show_all = options.all,
                .full_names = options.full_names,
                .with_functions = options.scan.functions_suffice,
                .jobs = options.scan.jobs};
  if (writes_to_terminal(options) && options.format == Format::table) {
    // LLVM cannot tell the width when standard input is not the terminal.
    const unsigned columns = Process::StandardOutColumns();
    output.columns = columns != 0 ? static_cast<int>(columns) : 120;
    output.colour = wants_colour();
    output.abridge = abridges(options);
  }
  if (options.output_path.empty())
    write_stream(llvm::outs(), "the output", output, write);
  else
    write_to_path(options, output, write);
  return true;
} catch (const KeepOldFile&) {
  return true;
} catch (const PipeClosed&) {
  return false;
}

void print(std::string_view text) {
  write_output({}, [&](const Output& output) { output.write(text); });
}

void say(std::string_view kind, std::string_view message) {
  llvm::errs() << formatted("gfxocc: {}: {}\n", kind, printable(message));
  llvm::errs().clear_error();
}

void say_each(std::string_view kind, std::span<const Error> errors) {
  for (const Error& error : errors)
    say(kind, error.file ? formatted("{}: {}", full_path(error.file, error.member), error.message)
                         : error.message);
}

ProgressLine::~ProgressLine() {
  if (visible_) llvm::errs() << erase_line;
}

Progress ProgressLine::callback() {
  if (!Process::StandardErrIsDisplayed()) return nullptr;
  return [this](std::size_t done, std::size_t known) {
    if (Clock::now() < next_update_) return;
    next_update_ = Clock::now() + std::chrono::milliseconds(100);
    visible_ = true;
    llvm::errs() << erase_line << activity_
                 << (counts_ == Counts::percent ? formatted(": {}%", 100 * done / known)
                                                : formatted(" {} of {}", done, known));
  };
}

}  // namespace gfxocc::cli
