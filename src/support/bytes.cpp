#include "support/bytes.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include "support/input_error.hpp"

namespace gfxocc {

struct Bytes::Storage {
  std::unique_ptr<llvm::MemoryBuffer> buffer;
  std::string text;
};

Bytes::Bytes(std::string contents)
    : storage_(std::make_shared<Storage>(Storage{nullptr, std::move(contents)})),
      data_(storage_->text) {}

Bytes Bytes::borrow(std::string_view data) { return {nullptr, data}; }

Bytes Bytes::map_file(const std::string& path) {
  return holding(
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false));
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

void Bytes::release_pages() const {
  if (storage_ && storage_->buffer) storage_->buffer->dontNeedIfMmap();
}

}  // namespace gfxocc
