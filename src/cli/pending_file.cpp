// The text is written beside the file, which is then replaced by a rename. A signal handler removes
// the temporary file, but none can act on `kill -9`. So where Linux allows it, that file gets a
// name only once it is whole.
#include "cli/pending_file.hpp"

#include <fcntl.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

void check(std::error_code error) {
  if (error) throw std::system_error(error);
}

/// Also where the last of them leads to no file yet.
std::string behind_links(std::filesystem::path path) {
  constexpr int longest_chain = 40;
  std::error_code error;
  for (int links = 0; std::filesystem::is_symlink(path, error); ++links) {
    if (links == longest_chain)
      check(std::make_error_code(std::errc::too_many_symbolic_link_levels));
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
    check(error);
  }
  return path;
}

std::string folder_of(const std::string& path) {
  return llvm::sys::path::has_parent_path(path) ? llvm::sys::path::parent_path(path).str() : ".";
}

/// A rename needs no right to the file that it replaces, and root has every right.
std::string unless_read_only(const std::string& path) {
  const auto permissions = fs::getPermissions(path);
  if (permissions && ((*permissions & fs::all_write) == 0 || !fs::can_write(path)))
    check(std::make_error_code(std::errc::permission_denied));
  return path;
}

#ifdef __linux__
/// -1 if it cannot be done there.
int open_nameless(const std::string& folder) {
  if (!fs::exists("/proc/self/fd")) return -1;
  return open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

void give_name(int descriptor, const std::string& name) {
  const std::string link = formatted("/proc/self/fd/{}", descriptor);
  if (linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0)
    check(llvm::errnoAsErrorCode());
}
#else
int open_nameless(const std::string& /*folder*/) { return -1; }
void give_name(int /*descriptor*/, const std::string& /*name*/) {}
#endif

}  // namespace

// Not LLVM's TempFile, which would put a random digit in place of every `%` of the user's path.
PendingFile::PendingFile(const std::string& path)
    : path_(behind_links(unless_read_only(path))),
      temporary_path_(
          formatted("{}/.gfxocc-{:08x}.tmp", folder_of(path_), Process::GetRandomNumber())),
      on_interrupt_([this] { std::ignore = fs::remove(temporary_path_); }),
      descriptor_(open_nameless(folder_of(path_))),
      is_nameless_(descriptor_ >= 0) {
  if (!is_nameless_) check(fs::openFileForWrite(temporary_path_, descriptor_, fs::CD_CreateNew));
}

PendingFile::~PendingFile() {
  std::ignore = Process::SafelyCloseFileDescriptor(descriptor_);
  std::ignore = fs::remove(temporary_path_);
}

void PendingFile::keep() {
  if (const auto permissions = fs::getPermissions(path_))
    check(fs::setPermissions(descriptor_, *permissions));
  if (is_nameless_) give_name(descriptor_, temporary_path_);
  check(fs::rename(temporary_path_, path_));
}

// The folder is what gets locked, since the file may not be there yet and does not stay the same.
OwnedDescriptor lock_for_update(const std::string& path) {
  OwnedDescriptor folder(open(folder_of(behind_links(path)).c_str(), O_RDONLY | O_CLOEXEC));
  if (folder.number() < 0 || llvm::sys::RetryAfterSignal(-1, flock, folder.number(), LOCK_EX) != 0)
    throw std::system_error(llvm::errnoAsErrorCode(), "cannot write " + path);
  return folder;
}

}  // namespace gfxocc::cli
