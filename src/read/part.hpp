// Inputs are trees. A folder opens into files, a library into bundles, a bundle into code objects,
// and so on until a part holds kernels. Each format is a function from a Part to its Contents.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gfxocc/report.hpp"
#include "gfxocc/scan.hpp"
#include "support/bytes.hpp"

namespace gfxocc {

struct Part;
struct Contents;
struct BuildFile;

struct ReadOptions {
  ReadLimits limits;
  WorkerOptions worker;
  std::vector<Device> devices;  ///< Those that the user named.
  std::optional<int> wave_size;
  std::optional<int> waves_per_eu;
  bool wants_source_lines = false;
  bool functions_suffice = false;
  /// MIR holds no counts until its pressure is worked out. Without this, it is refused.
  std::function<void(const Part&, Contents&)> open_mir;

  /// The device for inputs that do not name their target.
  [[nodiscard]] std::optional<Device> only_device() const {
    return devices.size() == 1 ? std::optional(devices.front()) : std::nullopt;
  }
};

/// Files that lie together, on disk or in an archive. Some formats refer to their neighbours.
class FileTree {
 public:
  virtual ~FileTree() = default;
  [[nodiscard]] virtual bool has(const std::string& path) const = 0;
  /// Absent if there is no such regular file.
  [[nodiscard]] virtual std::optional<Bytes> open(const std::string& path) const = 0;
  /// The paths of the files in one folder.
  [[nodiscard]] virtual std::vector<std::string> list(const std::string& folder) const = 0;
  /// Whether the scan reaches this file anyway.
  [[nodiscard]] virtual bool is_scanned(const std::string& path) const = 0;
};

/// What may still be unpacked from one file.
struct Allowance {
  std::atomic<ByteCount> bytes;
};

enum class Role {
  named,     ///< The user asked for it.
  found,     ///< It lies in a folder or an archive, and may be anything.
  promised,  ///< Its container says that it is GPU code.
};

struct Place {
  const ReadOptions* options = nullptr;
  Text file;
  std::string member;
  Role role = Role::named;
  bool is_compiled_here = false;  ///< A listing made from the user's IR.
  int depth = 0;
  double expansion = 1;  ///< Bytes here for each byte of the file.
  std::shared_ptr<Allowance> allowance;
  std::shared_ptr<const FileTree> tree;         ///< Null inside most containers.
  std::string path;                             ///< In that tree.
  std::shared_ptr<const BuildFile> build_file;  ///< Set only where `--save-temps` left files.
  std::function<void(Kernel&)> apply_launch;    ///< What a container says of its kernels.

  /// A member of this part. A `name` that starts with `#` only numbers it; an empty one is the
  /// same part in another encoding.
  [[nodiscard]] Place inside(std::string_view name, Role member_role) const;

  /// Accounts for unpacking `packed` bytes here into `size`. Throws InputError past the limits.
  void unpack(std::uint64_t packed, std::uint64_t size);

  /// The two halves of `unpack`, for streams, whose size shows only as they are read.
  void check_unpacked_size(std::uint64_t packed, std::uint64_t size) const;
  void spend_allowance(std::uint64_t size) const;

  /// That of the file or member, without its folder.
  [[nodiscard]] std::string_view name() const;

  /// `relative`, seen from this part's folder.
  [[nodiscard]] std::string beside(std::string_view relative) const;

  [[nodiscard]] Text member_or_null() const { return member.empty() ? Text() : Text(member); }
};

struct Part {
  Bytes bytes;
  Place place;
};

/// A part that is mapped or unpacked only when its turn comes, so that few are in memory at once.
struct PendingPart {
  Place place;
  std::function<Bytes(Place&)> load;
};

/// The machine code behind a part's kernels.
struct Code {
  Bytes elf;  ///< Empty for inputs without code, such as logs.
  /// Set instead where the reader has already worked out the pressure.
  std::function<void(std::span<Kernel>)> measure;
};

/// A reader adds to this as it goes, so that what it found before a fault is kept.
struct Contents {
  std::vector<PendingPart> parts;
  std::vector<Kernel> kernels;
  std::optional<std::vector<Function>> functions;
  Code code;
  std::vector<std::string> errors;
  std::vector<std::string> warnings;
  std::function<void()> in_order;  ///< Called once all earlier parts are done.
  /// What to tell the user if the whole input turns out to hold no kernel.
  std::string why_empty;
  std::vector<std::string> skipped;  ///< Why kernels may be missing, for `Report::skipped`.
  /// Bitcode or a bundle, which is what `-flto` writes in place of the host's own kind of object.
  bool may_be_lto_object = false;

  void add(Place place, Bytes bytes) {
    parts.push_back({std::move(place), [bytes = std::move(bytes)](Place&) { return bytes; }});
  }
};

}  // namespace gfxocc
