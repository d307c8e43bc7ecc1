#include "support/bytes.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include "support/file_changes.hpp"
#include "support/input_error.hpp"
#include "support/process.hpp"

namespace gfxocc {

namespace {

namespace fs = llvm::sys::fs;

constexpr std::uint64_t large_file_size = 32 << 20;

struct OpenFile {
  std::string path;
  OwnedDescriptor descriptor;
};

}  // namespace

struct Bytes::Storage {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::string text;
  std::shared_ptr<const OpenFile> large_file;
  std::int64_t offset = 0;  ///< Of the buffer in that file.
  std::shared_ptr<const char> adopted;
  std::shared_ptr<void> guard;  ///< Last, so that it goes before the mapping does.

  /// Whether the buffer is a mapping.
  bool guard_if_mapped(const OpenFile& file) {
    if (buffer->getBufferKind() == llvm::MemoryBuffer::MemoryBuffer_MMap)
      guard = guard_mapping(buffer->getBuffer(), file.path);
    return guard != nullptr;
  }
};

Bytes::Bytes(std::string contents)
    : storage_(std::make_shared<Storage>(Storage{nullptr, std::move(contents)})),
      data_(storage_->text) {}

Bytes Bytes::borrow(std::string_view data) { return {nullptr, data}; }

Bytes Bytes::adopt(std::shared_ptr<const char> data, std::size_t size) {
  const std::string_view view(data.get(), size);
  return {std::make_shared<Storage>(Storage{.adopted = std::move(data)}), view};
}

Bytes Bytes::map_file(const std::string& path) {
  llvm::Expected<fs::file_t> opened = fs::openNativeFileForRead(path);
  if (!opened) fail("cannot open it: {}", llvm::toString(opened.takeError()));
  auto file = std::make_shared<const OpenFile>(OpenFile{path, OwnedDescriptor(*opened)});
  Bytes bytes =
      holding(llvm::MemoryBuffer::getOpenFile(*opened, "", -1, /*RequiresNullTerminator=*/false));
  if (bytes.storage_->guard_if_mapped(*file) && bytes.size() >= large_file_size)
    bytes.storage_->large_file = std::move(file);
  return bytes;
}

Bytes Bytes::read_standard_input() { return holding(llvm::MemoryBuffer::getSTDIN()); }

Bytes Bytes::uninitialised(std::uint64_t size) {
  auto buffer = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(size);
  if (!buffer) fail("there is not enough memory to unpack {} bytes", size);
  return holding(std::unique_ptr<llvm::MemoryBuffer>(std::move(buffer)));
}

Bytes Bytes::holding(llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> buffer) {
  if (!buffer) fail("cannot open it: {}", buffer.getError().message());
  const std::string_view data = (*buffer)->getBuffer();
  return {std::make_shared<Storage>(Storage{std::move(*buffer), {}}), data};
}

std::string_view Bytes::checked(std::uint64_t at, std::uint64_t count,
                                std::string_view what) const {
  if (at > size() || count > size() - at)
    damaged(formatted("{} needs {} bytes at offset {}, but there are only {} in all", what, count,
                      at, size()));
  return data_.substr(at, count);
}

Bytes Bytes::mapped_apart() const {
  if (!storage_ || !storage_->large_file) return *this;
  const std::int64_t offset = data_.data() - storage_->buffer->getBufferStart();
  if (size() == storage_->buffer->getBufferSize() || size() == 0) return *this;
  Bytes apart = holding(llvm::MemoryBuffer::getOpenFileSlice(
      storage_->large_file->descriptor.number(), "", size(), storage_->offset + offset));
  apart.storage_->guard_if_mapped(*storage_->large_file);
  apart.storage_->large_file = storage_->large_file;
  apart.storage_->offset = storage_->offset + offset;
  return apart;
}

}  // namespace gfxocc
