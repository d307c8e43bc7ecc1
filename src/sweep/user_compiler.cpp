// The compiler runs under a worker process, which stops it and removes its files if gfxocc is
// interrupted or killed.
#include "sweep/user_compiler.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <thread>

#include "support/bytes.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

namespace sys = llvm::sys;

std::string first_error(const std::string& log_path, int status) {
  const Bytes log = Bytes::map_file(log_path);
  const std::vector<std::string_view> lines = lines_of(llvm::StringRef(log.view()).trim());
  const auto error = std::ranges::find_if(
      lines, [](llvm::StringRef line) { return line.contains_insensitive("error"); });
  const std::string_view line = (error != lines.end() ? *error : lines.back()).substr(0, 500);
  if (!line.empty()) return std::string(line);
  return status < 0 ? "the command crashed"
                    : formatted("the command exited with status {}", status);
}

int wait_for(const sys::ProcessInfo& compiler) {
  while (!worker_must_stop()) {
    const sys::ProcessInfo state = sys::Wait(compiler, 0, nullptr, nullptr, /*Polling=*/true);
    if (state.Pid != 0) return state.ReturnCode;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  // A wait that times out kills, which is LLVM's only portable way to do so.
  sys::Wait(compiler, 1);
  return -1;
}

std::string run(std::span<const std::string> command, std::string_view /*input*/) {
  llvm::SmallString<128> folder;
  if (const std::error_code error = sys::fs::createUniqueDirectory("gfxocc", folder))
    fail("cannot make a temporary folder ({}); set TMPDIR to a writable one", error.message());
  const llvm::scope_exit remove([&] { std::ignore = sys::fs::remove_directories(folder); });
  const std::string output = (folder + "/out").str();
  const std::string log = (folder + "/log").str();

  std::vector<std::string> words;
  for (const std::string& word : command)
    words.push_back(llvm::join(llvm::to_vector(llvm::split(word, output_placeholder)), output));
  const llvm::ErrorOr<std::string> program = sys::findProgramByName(words.front());
  std::string problem = "it is not on PATH";
  const sys::ProcessInfo compiler =
      program
          ? sys::ExecuteNoWait(*program, std::vector<llvm::StringRef>(words.begin(), words.end()),
                               std::nullopt, {"", log, log}, 0, &problem)
          : sys::ProcessInfo();
  if (compiler.Pid == 0) fail("cannot run {}: {}", words.front(), problem);
  if (const int status = wait_for(compiler); status != 0) fail("{}", first_error(log, status));
  if (!sys::fs::is_regular_file(output))
    fail("the command wrote no file to {}", output_placeholder);
  return std::string(Bytes::map_file(output).view());
}

}  // namespace

const WorkerTask user_compiler_task{
    .name = "run", .description = "the command", .run = run, .supervises = true};

std::string run_user_compiler(const std::vector<std::string>& command,
                              const WorkerOptions& options) {
  return run_in_worker(user_compiler_task, command, "", options);
}

}  // namespace gfxocc
