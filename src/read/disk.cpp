#include "read/disk.hpp"

#include <llvm/Support/FileSystem.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "read/listings/includes.hpp"
#include "read/save_temps.hpp"
#include "read/skipped.hpp"
#include "read/triton.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

namespace fs = std::filesystem;

class Disk final : public FileTree {
 public:
  /// `scanned` is the folder that the user named, if any.
  explicit Disk(std::string scanned = {}) : scanned_(std::move(scanned)) {}

  [[nodiscard]] bool has(const std::string& path) const override {
    return llvm::sys::fs::is_regular_file(path);
  }

  [[nodiscard]] std::optional<Bytes> open(const std::string& path) const override {
    if (!has(path)) return std::nullopt;
    return Bytes::map_file(path);
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    std::vector<std::string> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
         !error && entry != end; entry.increment(error))
      paths.push_back(entry->path().generic_string());
    std::ranges::sort(paths);
    return paths;
  }

  [[nodiscard]] bool is_scanned(const std::string& path) const override {
    std::error_code error;
    return !scanned_.empty() &&
           !fs::relative(path, scanned_, error).generic_string().starts_with("..");
  }

 private:
  std::string scanned_;
};

PendingPart file_part(Place place, const std::string& path) {
  place.file = path;
  place.path = path;
  return {std::move(place), [](Place& at) { return Bytes::map_file(at.path); }};
}

PendingPart failed_part(Place place, const std::string& path, std::error_code error) {
  place.file = path;
  return {std::move(place),
          [error](Place&) -> Bytes { fail("cannot open it: {}", error.message()); }};
}

PendingPart dangling_link(Place place, const std::string& path) {
  place.file = path;
  return {std::move(place), [](Place&) -> Bytes {
            throw Skipped("it is a link that leads to no file; build or copy its target again");
          }};
}

/// Lists each file below a folder once, however many links lead to it, under its own name if
/// that is in the folder too.
class FolderListing {
 public:
  explicit FolderListing(Place folder) : place_(std::move(folder)) {
    place_.role = Role::found;
    place_.tree = std::make_shared<Disk>(place_.file.str());
  }

  std::vector<PendingPart> list() {
    for (links_ = {place_.file.str()}; !links_.empty(); links_.pop_front()) visit(links_.front());
    std::ranges::sort(parts_, {}, [](const PendingPart& part) { return part.place.file.view(); });
    drop_included_files(parts_);
    put_temporary_files_last(parts_);
    return std::move(parts_);
  }

 private:
  void visit(const std::string& path) {
    namespace sys = llvm::sys::fs;
    sys::file_status status;
    if (const std::error_code error = sys::status(path, status)) {
      const bool leads_nowhere = error == std::errc::no_such_file_or_directory ||
                                 error == std::errc::too_many_symbolic_link_levels;
      if (!leads_nowhere)
        parts_.push_back(failed_part(place_, path, error));
      else if (is_named_as_binary(path) && sys::is_symlink_file(path))
        parts_.push_back(dangling_link(place_, path));
      return;
    }
    if (!seen_.insert(status.getUniqueID()).second) return;
    if (sys::is_directory(status)) visit_folder(path);
    if (sys::is_regular_file(status)) parts_.push_back(file_part(place_, path));
  }

  void visit_folder(const std::string& folder) {
    namespace sys = llvm::sys::fs;
    std::vector<std::string> paths;
    std::set<std::string> links;
    std::error_code error;
    for (sys::directory_iterator entry(folder, error, /*follow_symlinks=*/false), end;
         !error && entry != end; entry.increment(error)) {
      paths.push_back(entry->path());
      if (entry->type() == sys::file_type::symlink_file) links.insert(entry->path());
    }
    if (error) parts_.push_back(failed_part(place_, folder, error));
    std::ranges::sort(paths);
    const TritonCopies copies(paths, *place_.tree);
    for (const std::string& path : paths) {
      if (copies.includes(path)) continue;
      if (links.contains(path))
        links_.push_back(path);
      else
        visit(path);
    }
  }

  Place place_;
  std::deque<std::string> links_;  ///< Followed last.
  std::set<llvm::sys::fs::UniqueID> seen_;
  std::vector<PendingPart> parts_;
};

/// A folder has no `load`.
PendingPart root_of(const Input& input, const ReadOptions& options) {
  Place place{.options = &options, .file = input.path};
  if (input.bytes) return {place, [bytes = *input.bytes](Place&) { return Bytes::borrow(bytes); }};
  if (input.path == "-") return {place, [](Place&) { return Bytes::read_standard_input(); }};
  if (llvm::sys::fs::is_directory(input.path)) return {place};
  place.tree = std::make_shared<Disk>();
  return file_part(place, input.path);
}

}  // namespace

std::vector<Root> roots_of(const std::vector<Input>& inputs, const ReadOptions& options) {
  std::vector<std::string> paths;
  paths.reserve(inputs.size());
  for (const Input& input : inputs) paths.push_back(input.path);
  const Disk disk;
  const TritonCopies copies(paths, disk);

  std::vector<PendingPart> parts;
  for (const Input& input : inputs)
    if (!copies.includes(input.path)) parts.push_back(root_of(input, options));
  drop_included_files(parts);
  put_temporary_files_last(parts);

  std::vector<Root> roots;
  for (PendingPart& part : parts) {
    Root& root = roots.emplace_back(Root{std::move(part)});
    if (!root.part.load) root.contents.parts = FolderListing(root.part.place).list();
  }
  return roots;
}

}  // namespace gfxocc
