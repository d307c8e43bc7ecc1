// Zip files and wheels. Members are unpacked into memory, one at a time on each thread.
#include <minizip/unzip.h>

#include <cstring>
#include <filesystem>
#include <map>

#include "read/containers/containers.hpp"
#include "read/formats.hpp"
#include "read/triton.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

struct Member {
  std::string name;
  unz64_file_pos position;
  std::uint64_t packed_size;
  std::uint64_t size;
  bool is_encrypted;
};

/// minizip, reading from memory. It has one position, so each thread needs its own.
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
    std::string name(UINT16_MAX, '\0');
    int status = unzGoToFirstFile(zip_);
    for (; status == UNZ_OK; status = unzGoToNextFile(zip_)) {
      unz_file_info64 info{};
      unz64_file_pos position{};
      check(unzGetCurrentFileInfo64(zip_, &info, name.data(), name.size(), nullptr, 0, nullptr, 0),
            "the directory");
      check(unzGetFilePos64(zip_, &position), "the directory");
      if (info.uncompressed_size > 0)
        all.push_back({name.substr(0, info.size_filename), position, info.compressed_size,
                       info.uncompressed_size, (info.flag & 1) != 0});
    }
    if (status != UNZ_END_OF_LIST_OF_FILE) check(status, "the directory");
    return all;
  }

  /// The member's first `size` bytes. The checksum is verified if that is all of them.
  Bytes unpack(const Member& member, std::uint64_t size) {
    if (member.is_encrypted) fail("it is encrypted; unpack the zip file first");
    check(unzGoToFilePos64(zip_, &member.position), "the directory");
    if (unzOpenCurrentFile(zip_) != UNZ_OK)
      fail(
          "its header is corrupt, or it is not compressed with deflate; unpack the zip file first");
    Bytes bytes = Bytes::allocate(size, [&](char* out) {
      for (std::uint64_t done = 0; done < size;) {
        const int count = unzReadCurrentFile(
            zip_, out + done, static_cast<unsigned>(std::min<std::uint64_t>(size - done, 1 << 30)));
        if (count <= 0) damaged("the member cannot be inflated");
        done += count;
      }
    });
    if (unzCloseCurrentFile(zip_) != UNZ_OK) damaged("the member's checksum is wrong");
    return bytes;
  }

 private:
  static Unzipper& of(void* self) { return *static_cast<Unzipper*>(self); }

  static void check(int status, std::string_view what) {
    if (status != UNZ_OK) damaged(formatted("cannot read {} of the zip file", what));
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

class Zip final : public Neighbourhood {
 public:
  explicit Zip(Part part)
      : part_(std::move(part)), members_(Unzipper(part_.bytes.view()).members()) {
    for (const Member& member : members_) by_name_[member.name] = &member;
  }

  [[nodiscard]] const std::vector<Member>& members() const { return members_; }

  /// Empty if the member's start shows that it is of no interest, as most of a wheel is.
  [[nodiscard]] Bytes load_if_promising(const Member& member, Place& place) const {
    constexpr std::uint64_t telling_size = 4096;
    if (member.size > telling_size &&
        !might_hold_kernels(Unzipper(part_.bytes.view()).unpack(member, telling_size)))
      return {};
    return load(member, place);
  }

  [[nodiscard]] std::optional<Bytes> open(const std::string& path) const override {
    const auto found = by_name_.find(normal(path));
    if (found == by_name_.end()) return std::nullopt;
    Place place = part_.place;
    return load(*found->second, place);
  }

  [[nodiscard]] std::vector<std::string> list(const std::string& folder) const override {
    const std::string prefix = normal(folder + "/");
    std::vector<std::string> paths;
    for (auto at = by_name_.lower_bound(prefix);
         at != by_name_.end() && at->first.starts_with(prefix); ++at)
      paths.push_back(at->first);
    return paths;
  }

  [[nodiscard]] bool is_scanned(const std::string& /*path*/) const override { return true; }

 private:
  static std::string normal(const std::string& path) {
    return std::filesystem::path(path).lexically_normal().generic_string();
  }

  [[nodiscard]] Bytes load(const Member& member, Place& place) const {
    place.unpack(std::min(member.packed_size, part_.bytes.size()), member.size);
    return Unzipper(part_.bytes.view()).unpack(member, member.size);
  }

  Part part_;
  std::vector<Member> members_;
  std::map<std::string, const Member*> by_name_;
};

}  // namespace

void open_zip(const Part& part, Contents& contents) {
  const auto zip = std::make_shared<const Zip>(part);
  std::vector<std::string> names;
  for (const Member& member : zip->members()) names.push_back(member.name);
  const TritonCopies copies(names);

  for (const Member& member : zip->members()) {
    if (copies.includes(member.name)) continue;
    Place place = part.place.inside(member.name, Role::found);
    place.neighbours = zip;
    place.path = member.name;
    contents.parts.push_back({std::move(place), [zip, &member](Place& at) {
                                return zip->load_if_promising(member, at);
                              }});
  }
}

}  // namespace gfxocc
