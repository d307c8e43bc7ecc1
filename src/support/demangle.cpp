#include "support/demangle.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Demangle/ItaniumDemangle.h>

#include <cstdlib>

namespace gfxocc {
namespace {

using llvm::itanium_demangle::Node;
using llvm::itanium_demangle::OutputBuffer;

// A name may refer back to its own parts, and so double with every few letters.
constexpr std::size_t most_growth = 256;

class BoundedBuffer final : public OutputBuffer {
 public:
  explicit BoundedBuffer(std::size_t limit) : limit_(limit) {}
  ~BoundedBuffer() override { std::free(getBuffer()); }

  /// Parts count too, since some print as nothing.
  [[nodiscard]] bool is_full() const { return parts_ + getCurrentPosition() > limit_; }

  void printLeft(const Node& part) override {
    if (takes_one_more()) OutputBuffer::printLeft(part);
  }
  void printRight(const Node& part) override {
    if (takes_one_more()) OutputBuffer::printRight(part);
  }

 private:
  bool takes_one_more() {
    // The demangler can take text back, which must not make room again.
    parts_ = is_full() ? limit_ + 1 : parts_ + 1;
    return !is_full();
  }

  std::size_t limit_;
  std::size_t parts_ = 0;
};

}  // namespace

std::string demangled(std::string_view name) {
  std::string mangled(name);
  llvm::ItaniumPartialDemangler demangler;
  if (!is_worth_demangling(name) || demangler.partialDemangle(mangled.c_str())) return mangled;
  BoundedBuffer buffer(most_growth * name.size());
  const char* text = demangler.finishDemangle(static_cast<OutputBuffer*>(&buffer));
  return buffer.is_full() ? mangled : text;
}

}  // namespace gfxocc
