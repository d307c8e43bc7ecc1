// Zip files, and so wheels, conda packages and IREE's modules. Members are unpacked into memory,
// one at a time on each thread. minizip only lists them: version 1.1, which Debian has, overlooks
// the sizes and offsets of zip64 wherever a `long` has 64 bits.
#include <minizip/unzip.h>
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

struct Member {
  std::string name;
  std::uint64_t header_offset;
  std::uint64_t packed_size;
  std::uint64_t size;
  uLong method;
  uLong checksum;
  bool is_encrypted;
};

/// A field that is all ones stands for the next number of the zip64 record.
void widen(Member& member, const Bytes& records) {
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

/// minizip, reading from memory.
class Unzipper {
 public:
  explicit Unzipper(std::string_view bytes) : bytes_(bytes) {
    zlib_filefunc64_def io{};
    io.opaque = this;
    io.zopen64_file = [](void* self, const void*, int) { return self; };
    io.zread_file = [](void* self, void*, void* out, uLong size) {
      return of(self).read(out, size);
    };
    io.ztell64_file = [](void* self, void*) -> ZPOS64_T { return of(self).at_; };
    io.zseek64_file = [](void* self, void*, ZPOS64_T to, int from) {
      return of(self).seek(to, from);
    };
    io.zclose_file = io.zerror_file = [](void*, void*) { return 0; };
    zip_ = unzOpen2_64("", &io);
    if (zip_ == nullptr) damaged("the zip file has no directory at its end");
  }
  Unzipper(const Unzipper&) = delete;
  Unzipper& operator=(const Unzipper&) = delete;
  ~Unzipper() { unzClose(zip_); }

  std::vector<Member> members() {
    std::vector<Member> all;
    int status = unzGoToFirstFile(zip_);
    for (; status == UNZ_OK; status = unzGoToNextFile(zip_)) {
      constexpr std::string_view what = "the zip file's directory";
      constexpr std::uint64_t name_offset = 46;
      unz_file_info64 info{};
      check(unzGetCurrentFileInfo64(zip_, &info, nullptr, 0, nullptr, 0, nullptr, 0));
      const Bytes entry = Bytes::borrow(bytes_).from(unzGetOffset64(zip_), what);
      Member member{std::string(entry.slice(name_offset, info.size_filename, what).view()),
                    entry.read<std::uint32_t>(42, what),
                    info.compressed_size,
                    info.uncompressed_size,
                    info.compression_method,
                    info.crc,
                    (info.flag & 1) != 0};
      widen(member, entry.slice(name_offset + info.size_filename, info.size_file_extra, what));
      const bool is_link = info.external_fa >> 28 == 0xa;
      if (!is_link && !member.name.ends_with('/')) all.push_back(std::move(member));
    }
    if (status != UNZ_END_OF_LIST_OF_FILE) check(status);
    return all;
  }

 private:
  static Unzipper& of(void* self) { return *static_cast<Unzipper*>(self); }

  static void check(int status) {
    if (status != UNZ_OK) damaged("cannot read the directory of the zip file");
  }

  uLong read(void* out, uLong size) {
    const std::size_t count = bytes_.copy(static_cast<char*>(out), size, at_);
    at_ += count;
    return count;
  }

  long seek(ZPOS64_T offset, int origin) {
    if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += at_;
    if (origin == ZLIB_FILEFUNC_SEEK_END) offset += bytes_.size();
    if (offset > bytes_.size()) return -1;
    at_ = offset;
    return 0;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;
  unzFile zip_ = nullptr;
};

class Zip final : public Members {
 public:
  explicit Zip(Part part)
      : part_(std::move(part)), members_(Unzipper(part_.bytes.view()).members()) {
    for (const auto [index, member] : llvm::enumerate(members_)) name(member.name, index);
  }

  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// Only its start if that shows it to be of no interest, as most of a wheel is.
  [[nodiscard]] Bytes load_if_promising(const Member& member, Place& place) const {
    if (member.size > telling_size)
      if (Bytes start = unpack(member, telling_size); !might_hold_kernels(start)) return start;
    return load(member, place);
  }

 private:
  [[nodiscard]] Bytes load_neighbour(std::size_t index) const override {
    Place place = part_.place;
    return load(members_[index], place);
  }

  [[nodiscard]] Bytes load(const Member& member, Place& place) const {
    place.unpack(std::min(member.packed_size, part_.bytes.size()), member.size);
    Bytes bytes = unpack(member, member.size);
    if (crc32_z(0, reinterpret_cast<const Bytef*>(bytes.view().data()), bytes.size()) !=
        member.checksum)
      damaged("the member's checksum is wrong");
    return bytes;
  }

  /// The member's first `size` bytes.
  [[nodiscard]] Bytes unpack(const Member& member, std::uint64_t size) const {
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
  std::vector<Member> members_;
};

}  // namespace

void open_zip(const Part& part, Contents& contents) {
  const auto zip = std::make_shared<const Zip>(part);
  const TritonCopies copies(zip->names(), *zip);
  for (const Member& member : zip->members())
    if (!copies.includes(Members::normal(member.name)))
      contents.parts.push_back(
          {place_among(zip, part.place, member.name),
           [zip, &member](Place& at) { return zip->load_if_promising(member, at); }});
  drop_included_files(contents.parts);
  put_temporary_files_last(contents.parts);
}

}  // namespace gfxocc
