#include "read/containers/tar_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <llvm/ADT/StringRef.h>

#include <numeric>

#include "read/containers/containers.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

constexpr int block_size = 512;

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

bool is_tar(const Bytes& start) {
  const llvm::StringRef header = start.view().substr(0, block_size);
  constexpr std::size_t cpio_digits = 76;
  if (header.starts_with("070701") || header.starts_with("070702") || header.starts_with("070707"))
    return header.find_first_not_of("0123456789abcdefABCDEF") >= cpio_digits &&
           header.contains('\0');
  if (header.substr(257, 8).starts_with("ustar") && header.substr(257, 8).contains('\0'))
    return true;
  // The oldest dialect has only its checksum to show, which counts its own field as spaces.
  const llvm::StringRef field = header.substr(148, 8);
  unsigned stated = 0;
  if (header.size() < block_size || field.ltrim(' ').consumeInteger(8, stated)) return false;
  const auto sum = [](llvm::StringRef bytes) {
    return std::accumulate(bytes.bytes_begin(), bytes.bytes_end(), 0U);
  };
  return field.contains('\0') && stated == sum(header) - sum(field) + 8 * ' ';
}

TarReader::TarReader(const Part& part, std::function<void(std::uint64_t)> on_unpacked)
    : part_(part),
      on_unpacked_(std::move(on_unpacked)),
      archive_(archive_read_new(), archive_read_free) {
  if (!archive_) throw std::bad_alloc();
  if (!is_tar(part_.bytes)) stream_.emplace(part_.bytes, part.place);
  // One by one: the others need more libraries, and some run programs.
  check(archive_read_support_format_tar(archive_.get()));
  check(archive_read_support_format_cpio(archive_.get()));
  check(archive_read_set_format_option(archive_.get(), "tar", "read_concatenated_archives", "1"));
  const auto read = [](archive*, void* self, const void** data) -> la_ssize_t {
    auto& reader = *static_cast<TarReader*>(self);
    try {
      const std::string_view piece = reader.next_piece();
      *data = piece.data();
      return std::ssize(piece);
    } catch (...) {
      reader.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  check(archive_read_open(archive_.get(), this, nullptr, read, nullptr));
}

std::string_view TarReader::next_piece() {
  const std::string_view piece = stream_ ? stream_->next() : part_.bytes.view().substr(given_);
  given_ += piece.size();
  if (stream_) on_unpacked_(given_);
  return piece;
}

void TarReader::check(std::int64_t status) const {
  // A name that is not in the locale's encoding is only a warning, and keeps its bytes.
  if (status >= ARCHIVE_OK || status == ARCHIVE_WARN) return;
  if (failure_) std::rethrow_exception(failure_);
  const char* cause = archive_error_string(archive_.get());
  damaged(
      formatted("cannot read the archive to its end ({})", cause != nullptr ? cause : "it is cut"));
}

std::optional<TarReader::Entry> TarReader::next() {
  archive_entry* header = nullptr;
  const int status = archive_read_next_header(archive_.get(), &header);
  check(status);
  const std::int64_t position = archive_filter_bytes(archive_.get(), 0);
  if (status == ARCHIVE_EOF) {
    if (failure_) std::rethrow_exception(failure_);
    if (position == archive_read_header_position(archive_.get()))
      damaged("the archive lacks the mark of its end");
    // The stream's checksum comes last.
    for (bool has_more = true; has_more;) has_more = !next_piece().empty();
    return std::nullopt;
  }
  ++entries_read_;
  Entry entry{
      .name = text_or_empty(archive_entry_pathname(header)),
      .size = static_cast<std::uint64_t>(std::max<la_int64_t>(archive_entry_size(header), 0))};
  if (const char* target = archive_entry_hardlink(header)) {
    entry.kind = Entry::Kind::hard_link;
    entry.target = target;
  } else if (archive_entry_filetype(header) == AE_IFLNK) {
    entry.kind = Entry::Kind::symbolic_link;
    entry.target = text_or_empty(archive_entry_symlink(header));
    return entry;
  } else if (archive_entry_filetype(header) == AE_IFREG) {
    entry.kind = Entry::Kind::file;
  }
  if (!stream_ && archive_entry_sparse_count(header) == 0 &&
      entry.size <= part_.bytes.size() - position)
    entry.in_place = part_.bytes.slice(position, entry.size, entry.name);
  return entry;
}

Bytes TarReader::read(std::uint64_t size, const Bytes& start) {
  return Bytes::allocate(size, [&](char* out) {
    std::uint64_t done = start.view().copy(out, size);
    const std::uint64_t packed_start = stream_ ? stream_->consumed() : 0;
    for (la_ssize_t count = 1; done < size && count > 0; done += count) {
      // The size that it declares could only be held against that of the whole archive.
      if (stream_) part_.place.check_unpacked_size(stream_->consumed() - packed_start, done);
      count = archive_read_data(archive_.get(), out + done,
                                std::min<std::uint64_t>(size - done, 1 << 20));
      check(count < 0 ? ARCHIVE_FATAL : ARCHIVE_OK);
    }
    std::fill(out + done, out + size, '\0');  // A sparse file may end in a hole.
  });
}

void TarReader::skip_rest() { check(archive_read_data_skip(archive_.get())); }

}  // namespace gfxocc
