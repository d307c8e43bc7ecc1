#include "sweep/process_tree.hpp"

#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <csignal>
#include <filesystem>
#include <fstream>
#include <future>
#include <sstream>
#include <thread>

#include "support/confinement.hpp"
#include "support/process.hpp"

namespace gfxocc {
namespace {

/// `ninja` and `timeout` take their children out of the group. As orphans they come to us.
void adopt_orphans() {
#ifdef __linux__
  prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

void kill_children() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end;
       entry.increment(error)) {
    // ID (NAME) STATE PARENT
    std::string line;
    std::getline(std::ifstream(entry->path() / "stat"), line, '\0');
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    int parent = 0;
    if (fields >> state >> parent && parent == getpid()) kill(std::stoi(line), SIGKILL);
  }
}

}  // namespace

ProcessTree::ProcessTree(std::span<const std::string> command, int output,
                         const std::string& only_folder) {
  adopt_orphans();
  // On a thread of its own, since a confinement is for good, and this one must remove the folder.
  root_ = std::async(std::launch::async, [&] {
            if (!only_folder.empty()) confine_writes_to(only_folder);
            return start_process(command, {.output = output, .has_own_group = true});
          }).get();
}

ProcessTree::~ProcessTree() {
  constexpr std::chrono::milliseconds step(5);
  constexpr int steps_to_leave =
      60;  // `make` removes a half-written target when it is asked to go.
  constexpr int steps_to_die = 1000;
  if (!reap()) return;
  kill(-root_, SIGTERM);
  for (int steps = 0; steps < steps_to_leave && reap(); ++steps) std::this_thread::sleep_for(step);
  if (reap()) kill(-root_, SIGKILL);
  for (int steps = 0; steps < steps_to_die && reap(); ++steps) {
    kill_children();
    std::this_thread::sleep_for(step);
  }
}

std::optional<int> ProcessTree::status() {
  reap();
  return status_;
}

bool ProcessTree::reap() {
  int status = 0;
  int child = 0;
  while ((child = waitpid(-1, &status, WNOHANG)) > 0)
    if (child == root_) status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return child == 0;
}

}  // namespace gfxocc
