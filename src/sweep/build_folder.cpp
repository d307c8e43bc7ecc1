#include "sweep/build_folder.hpp"

#include <fcntl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "support/bytes.hpp"
#include "sweep/first_error.hpp"
#include "sweep/process_tree.hpp"

namespace gfxocc {
namespace {

/// The worker's arguments. The command follows them.
enum BuildArgument {
  folder_at,
  directory_at,
  seconds_at,
  options_at,
  subfolder_at,
  confined_at,
  command_at
};

/// In the worker, once it has made it.
std::string made_folder;

void check_folder(bool has_worked) {
  if (!has_worked)
    fail("cannot use a temporary folder ({}); set TMPDIR to a writable one", llvm::sys::StrError());
}

OwnedDescriptor prepare_folder(std::span<const std::string> arguments, std::string_view input) {
  const std::string& folder = arguments[folder_at];
  check_folder(mkdir(folder.c_str(), 0700) == 0);
  made_folder = folder;
  for (const std::string& name :
       {std::string("tmp"), std::string("outputs"), arguments[subfolder_at]})
    check_folder(name.empty() || mkdir(formatted("{}/{}", folder, name).c_str(), 0700) == 0);
  check_folder((std::ofstream(folder + "/input") << input).flush().good());
  OwnedDescriptor log(open((folder + "/log").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
  check_folder(log.number() >= 0);
  return log;
}

void prepare_environment(std::span<const std::string> arguments) {
  // A driver that is killed leaves its own temporary files.
  setenv("TMPDIR", (arguments[folder_at] + "/tmp").c_str(), 1);
  setenv("CLANG_MODULE_CACHE_PATH", (arguments[folder_at] + "/tmp").c_str(), 1);
  setenv("CCACHE_DISABLE", "1", 1);
  const char* own = getenv("CCC_OVERRIDE_OPTIONS");
  const std::string all = arguments[options_at] + ' ' + llvm::StringRef(own).ltrim('#').str();
  setenv("CCC_OVERRIDE_OPTIONS", all.c_str(), 1);
  if (const std::string& directory = arguments[directory_at]; !directory.empty()) {
    std::error_code error;
    setenv("PWD", std::filesystem::absolute(directory, error).c_str(), 1);
    if (chdir(directory.c_str()) != 0)
      fail("cannot build in {}: {}", directory, llvm::sys::StrError());
  }
}

std::string run_build(std::span<const std::string> arguments, std::string_view input) {
  using Clock = std::chrono::steady_clock;
  const OwnedDescriptor log = prepare_folder(arguments, input);
  prepare_environment(arguments);
  const std::chrono::seconds limit(std::stoi(arguments[seconds_at]));
  const Clock::time_point start = Clock::now();

  const bool is_confined = !arguments[confined_at].empty();
  ProcessTree build(arguments.subspan(command_at), log.number(),
                    is_confined ? arguments[folder_at] : "");
  std::optional<int> status;
  while (!(status = build.status())) {
    if (worker_must_stop(std::chrono::milliseconds(5))) fail("the build was interrupted");
    if (limit.count() > 0 && Clock::now() - start > limit)
      fail("the build did not finish in {} s; if it really needs longer, raise --build-time-limit",
           limit.count());
  }
  if (status == 0) return "";
  const std::string error = first_error(Bytes::map_file(arguments[folder_at] + "/log").view());
  if (status < 0) fail("the command crashed or was killed{}{}", error.empty() ? "" : ": ", error);
  if (error.empty()) fail("the command exited with status {}", *status);
  if (is_confined && llvm::StringRef(error).contains(llvm::sys::StrError(EACCES)))
    fail("{} (a trial build may write only to its temporary folder)", error);
  fail("{}", error);
}

void remove_folder() {
  namespace fs = std::filesystem;
  if (made_folder.empty()) return;
  std::error_code error;
  // Some build tools make their folders read-only.
  for (fs::recursive_directory_iterator entry(made_folder, error), end; !error && entry != end;
       entry.increment(error))
    if (fs::is_directory(entry->symlink_status(error)))
      fs::permissions(*entry, fs::perms::owner_all, error);
  fs::remove_all(made_folder, error);
}

void replace_all(std::string& text, llvm::StringRef old, llvm::StringRef replacement) {
  text = llvm::join(llvm::to_vector(llvm::split(text, old)), replacement);
}

}  // namespace

const WorkerTask build_task{
    .name = "build", .description = "the build", .run = run_build, .clean_up = remove_folder};

BuildFolder::BuildFolder() {
  llvm::SmallString<128> path;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
  // Clang and lld put a random digit in place of every `%` in the path of a file that they write.
  if (path.empty() || llvm::sys::fs::make_absolute(path) || path.str().contains('%')) path = "/tmp";
  std::random_device random;
  llvm::sys::path::append(path, formatted("gfxocc-{:08x}{:08x}", random(), random()));
  path_ = path.str();
}

void BuildFolder::run(const Invocation& invocation, std::string_view input,
                      const WorkerOptions& options) try {
  std::vector<std::string> arguments(command_at);
  arguments[folder_at] = path_;
  arguments[directory_at] = invocation.directory;
  arguments[seconds_at] = std::to_string(options.build_seconds.value_or(0));
  arguments[options_at] = invocation.compiler_options;
  arguments[subfolder_at] = invocation.needs_output_folder ? "outputs/out" : "";
  arguments[confined_at] = invocation.is_confined ? "1" : "";
  llvm::append_range(arguments, invocation.words);
  worker_.emplace(build_task, arguments, input, options).reply();
} catch (const InputError& error) {
  throw InputError(without_paths(error.what(), output_placeholder));
}

std::string BuildFolder::without_paths(std::string text, std::string_view name) const {
  replace_all(text, output(), name);
  replace_all(text, outputs(), name);
  replace_all(text, path_ + '/', "");
  return text;
}

}  // namespace gfxocc
