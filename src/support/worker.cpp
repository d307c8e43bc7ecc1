// Parent and child talk through temporary files, since LLVM's portable process calls offer no
// pipes. The child unlinks them as soon as both have them open, so none outlives a killed run.
// The parent holds a lock on one more; when the child gets that lock, its parent has died.
#include "support/worker.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/Signals.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "support/text_file.hpp"

namespace gfxocc {
namespace {

namespace fs = llvm::sys::fs;

enum Status { succeeded = 0, refused = 10, out_of_time, out_of_memory, orphaned, misused };

class TemporaryFile {
 public:
  explicit TemporaryFile(std::string_view contents = {}) {
    check(fs::createTemporaryFile("gfxocc", "tmp", descriptor_, path_));
    llvm::raw_fd_ostream stream(descriptor_, /*shouldClose=*/false);
    (stream << contents).flush();
    const std::error_code error = stream.error();
    stream.clear_error();
    if (error) remove();
    check(error);
  }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile() { remove(); }

  [[nodiscard]] llvm::StringRef path() const { return path_; }
  void lock() const { check(fs::lockFile(descriptor_)); }

  [[nodiscard]] std::string contents() const {
    const auto buffer =
        llvm::MemoryBuffer::getOpenFile(fs::convertFDToNativeFile(descriptor_), path_, -1);
    check(buffer.getError());
    return (*buffer)->getBuffer().str();
  }

 private:
  static void check(std::error_code error) {
    if (error)
      fail("cannot use a temporary file ({}); set TMPDIR to a writable folder", error.message());
  }

  void remove() const {
    std::ignore = llvm::sys::Process::SafelyCloseFileDescriptor(descriptor_);
    std::ignore = fs::remove(path_);
  }

  int descriptor_ = -1;
  llvm::SmallString<128> path_;
};

std::string executable_of(const WorkerOptions& options) {
  if (!options.executable.empty()) return options.executable;
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName("gfxocc");
  if (!found)
    fail("reading it needs the gfxocc program; put that on PATH or set WorkerOptions::executable");
  return *found;
}

/// What LLVM said before it died, if anything.
std::string last_words(const std::string& log) {
  for (const std::string_view line : lines_of(log))
    if (llvm::StringRef(line).contains_insensitive("error") || line.starts_with("***"))
      return formatted(" ({})", line.substr(0, 300));
  return "";
}

std::atomic<bool> must_stop = false;

void watch_parent(int lock) {
  std::ignore = fs::lockFile(lock);
  must_stop = true;
}

/// Processor time decides, so that a busy machine does not fail a good input.
[[noreturn]] void watch(int lock, std::chrono::seconds limit) {
  const auto give_up = std::chrono::steady_clock::now() + (10 * limit);
  while (fs::tryLockFile(lock)) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    llvm::sys::TimePoint<> now;
    std::chrono::nanoseconds user{};
    std::chrono::nanoseconds system{};
    llvm::sys::Process::GetTimeUsage(now, user, system);
    if (user + system > limit || std::chrono::steady_clock::now() > give_up)
      std::_Exit(out_of_time);
  }
  std::_Exit(orphaned);
}

[[noreturn]] void finish(llvm::raw_fd_ostream& result, std::string_view text, Status status) {
  (result << text).flush();
  std::_Exit(result.has_error() ? misused : status);
}

}  // namespace

std::string run_in_worker(const WorkerTask& task, const std::vector<std::string>& arguments,
                          std::string_view input, const WorkerOptions& options) {
  const auto size = static_cast<ByteCount>(input.size());
  const ByteCount seconds = options.seconds.value_or(task.base_seconds * (1 + (size >> 20)));
  const ByteCount megabytes = options.memory.value_or((ByteCount{1} << 30) + (256 * size)) >> 20;
  const TemporaryFile request(input);
  const TemporaryFile result;
  const TemporaryFile log;
  const TemporaryFile lock;
  lock.lock();

  const std::string executable = executable_of(options);
  const std::string time_limit = std::to_string(seconds);
  std::vector<llvm::StringRef> command{executable,     worker_flag,   task.name,  time_limit,
                                       request.path(), result.path(), log.path(), lock.path()};
  command.insert(command.end(), arguments.begin(), arguments.end());
  std::string problem;
  bool not_started = false;
  const int status = llvm::sys::ExecuteAndWait(
      executable, command, std::nullopt, {"", "", log.path()}, 0,
      task.supervises ? 0 : std::clamp<ByteCount>(megabytes, 1, INT32_MAX), &problem, &not_started);

  if (status == succeeded) return result.contents();
  if (status == refused) throw WorkerRefusal(result.contents());
  if (not_started) fail("cannot start {}: {}", executable, problem);
  if (status == out_of_time)
    fail("{} did not finish with it in {} s; if it really needs longer, raise --time-limit",
         task.description, seconds);
  if (status == out_of_memory)
    fail("{} needed more than {} MiB for it; if it really does, raise --memory-limit",
         task.description, megabytes);
  fail("it made {} crash{}; look for a malformed expression or an undefined symbol",
       task.description, last_words(log.contents()));
}

bool worker_must_stop() { return must_stop; }

void serve_as_worker(std::span<const std::string> arguments,
                     std::span<const WorkerTask* const> tasks) {
  constexpr std::size_t own_arguments = 6;
  if (arguments.size() < own_arguments) std::_Exit(misused);
  const auto task = std::ranges::find(tasks, arguments[0], &WorkerTask::name);
  int seconds = 0;
  int lock = -1;
  const auto request = llvm::MemoryBuffer::getFile(arguments[2]);
  std::error_code error;
  llvm::raw_fd_ostream result(arguments[3], error, fs::CD_OpenExisting);
  if (task == tasks.end() || !llvm::to_integer(arguments[1], seconds) || !request || error ||
      fs::openFileForReadWrite(arguments[5], lock, fs::CD_OpenExisting, fs::OF_None))
    std::_Exit(misused);
  for (const std::string& path : arguments.subspan(2, 4)) std::ignore = fs::remove(path);

  llvm::sys::Process::PreventCoreFiles();
  if ((*task)->supervises) {
    llvm::sys::SetInterruptFunction([] { must_stop = true; });
    std::thread(watch_parent, lock).detach();
  } else {
    std::thread(watch, lock, std::chrono::seconds(seconds)).detach();
  }
  std::set_new_handler([] { std::_Exit(out_of_memory); });
  llvm::install_bad_alloc_error_handler(
      [](void*, const char*, bool) { std::_Exit(out_of_memory); });
  try {
    finish(result, (*task)->run(arguments.subspan(own_arguments), (*request)->getBuffer()),
           succeeded);
  } catch (const InputError& refusal) {
    finish(result, refusal.what(), refused);
  }
}

}  // namespace gfxocc
