// Zip files, and so wheels, conda packages and IREE's modules. Members are unpacked into memory,
// one at a time on each thread and in any order. So the directory is read here: libarchive reaches
// a member only by way of all those before it, and Debian's minizip misreads zip64.
#include <zlib.h>

#include "read/containers/containers.hpp"
#include "read/containers/members.hpp"
#include "read/containers/stream.hpp"
#include "read/formats.hpp"
#include "read/listings/includes.hpp"
#include "read/save_temps.hpp"
#include "read/triton.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

struct ZipMember {
  std::string name;
  std::uint64_t header_offset;
  std::uint64_t packed_size;
  std::uint64_t size;
  std::uint16_t method;
  std::uint32_t checksum;
  bool is_encrypted;
};

/// A field that is all ones stands for the next number of the zip64 record.
void widen(ZipMember& member, const Bytes& records) {
  constexpr std::string_view what = "a member's zip64 record";
  for (std::uint64_t at = 0; at + 4 <= records.size();
       at += 4 + records.read<std::uint16_t>(at + 2, what)) {
    if (records.read<std::uint16_t>(at, what) != 1) continue;
    std::uint64_t next = at + 4;
    for (auto* field : {&member.size, &member.packed_size, &member.header_offset})
      if (*field == UINT32_MAX)
        *field = records.read<std::uint64_t>(std::exchange(next, next + 8), what);
  }
}

/// The record at the file's end says where the directory is, or that of zip64 does.
Bytes directory_of(const Bytes& zip) {
  constexpr std::string_view what = "the zip file's directory";
  constexpr std::uint64_t longest_record = 22 + UINT16_MAX;  // With its comment.
  constexpr std::uint64_t locator_size = 20;
  const std::uint64_t tail = zip.size() - std::min(zip.size(), longest_record);
  const std::size_t found = zip.view().substr(tail).rfind("PK\5\6");
  if (found == std::string_view::npos) damaged("the zip file has no directory at its end");
  const std::uint64_t end = tail + found;
  if (end >= locator_size && zip.from(end - locator_size, what).starts_with("PK\6\7")) {
    const Bytes wide = zip.from(zip.read<std::uint64_t>(end - locator_size + 8, what), what);
    return zip.slice(wide.read<std::uint64_t>(48, what), wide.read<std::uint64_t>(40, what), what);
  }
  const Bytes record = zip.slice(end, 22, what);
  return zip.slice(record.read<std::uint32_t>(16, what), record.read<std::uint32_t>(12, what),
                   what);
}

/// The regular files.
std::vector<ZipMember> members_of(const Bytes& zip) {
  constexpr std::string_view what = "an entry of the zip file's directory";
  constexpr std::uint64_t name_offset = 46;
  std::vector<ZipMember> members;
  Bytes entry = directory_of(zip);
  const auto half = [&](int at) { return entry.read<std::uint16_t>(at, what); };
  const auto word = [&](int at) { return entry.read<std::uint32_t>(at, what); };
  do {
    if (!entry.starts_with("PK\1\2")) damaged("cannot read the directory of the zip file");
    ZipMember member{.name = std::string(entry.slice(name_offset, half(28), what).view()),
                     .header_offset = word(42),
                     .packed_size = word(20),
                     .size = word(24),
                     .method = half(10),
                     .checksum = word(16),
                     .is_encrypted = (half(8) & 1) != 0};
    widen(member, entry.slice(name_offset + half(28), half(30), what));
    const bool is_link = word(38) >> 28 == 0xa;
    if (!is_link && !member.name.ends_with('/')) members.push_back(std::move(member));
    entry = entry.from(name_offset + half(28) + half(30) + half(32), what);
  } while (entry.size() != 0);
  return members;
}

class Zip final : public Members {
 public:
  explicit Zip(Part part) : part_(std::move(part)), members_(members_of(part_.bytes)) {
    for (const auto [index, member] : llvm::enumerate(members_)) name(member.name, index);
  }

  [[nodiscard]] const std::vector<ZipMember>& members() const { return members_; }

  /// Only its start if that shows it to be of no interest, as most of a wheel is.
  [[nodiscard]] Bytes load_if_promising(const ZipMember& member, Place& place) const {
    if (member.size > telling_size)
      if (Bytes start = unpack(member, telling_size); !might_hold_kernels(start)) return start;
    return load(member, place);
  }

 private:
  [[nodiscard]] Bytes load_neighbour(std::size_t index) const override {
    Place place = part_.place;
    return load(members_[index], place);
  }

  [[nodiscard]] Bytes load(const ZipMember& member, Place& place) const {
    place.unpack(std::min(member.packed_size, part_.bytes.size()), member.size);
    Bytes bytes = unpack(member, member.size);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.view().data()), bytes.size()) !=
        member.checksum)
      damaged("the member's checksum is wrong");
    return bytes;
  }

  /// The member's first `size` bytes.
  [[nodiscard]] Bytes unpack(const ZipMember& member, std::uint64_t size) const {
    constexpr std::string_view what = "the member";
    if (size == 0) return {};
    if (member.is_encrypted) fail("it is encrypted; unpack the zip file first");
    const Bytes header = part_.bytes.from(member.header_offset, what);
    if (!header.starts_with("PK\3\4")) damaged("the member has no header");
    const Bytes packed = header.slice(
        30 + header.read<std::uint16_t>(26, what) + header.read<std::uint16_t>(28, what),
        member.packed_size, what);
    if (member.method == 0) return packed.slice(0, size, what);
    if (member.method != Z_DEFLATED)
      fail("it is not compressed with deflate; unpack the zip file first");
    return inflated(packed, size);
  }

  Part part_;
  std::vector<ZipMember> members_;
};

}  // namespace

void open_zip(const Part& part, Contents& contents) {
  const auto zip = std::make_shared<const Zip>(part);
  const TritonCopies copies(zip->names(), *zip);
  for (const ZipMember& member : zip->members())
    if (!copies.includes(Members::normal(member.name)))
      contents.parts.push_back(
          {place_among(zip, part.place, member.name),
           [zip, &member](Place& at) { return zip->load_if_promising(member, at); }});
  drop_included_files(contents.parts);
  put_temporary_files_last(contents.parts);
}

}  // namespace gfxocc
