// With -flto a host object is LLVM bitcode, and what would be its section of GPU code is a constant
// array in it. Only the bitstream is read, not the IR: that is safe without a child process, skips
// the functions, and works for bitcode of any version.
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>

#include "read/containers/containers.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

class BitcodeReader {
 public:
  BitcodeReader(const Part& part, Contents& contents)
      : part_(part), contents_(contents), stream_(llvm::StringRef(part.bytes.view())) {
    stream_.setBlockInfo(&block_info_);
  }

  /// False as soon as the module turns out to be for the GPU.
  bool read_module() {
    constexpr std::uint64_t magic_bits = 32;
    require(stream_.JumpToBit(magic_bits), what);
    for (Entry entry = next(); !is_block(entry, llvm::bitc::MODULE_BLOCK_ID); entry = next())
      skip(entry);
    require(stream_.EnterSubBlock(llvm::bitc::MODULE_BLOCK_ID), what);

    bool is_for_host = false;
    for (Entry entry = next(); entry.Kind != Entry::EndBlock; entry = next()) {
      if (is_block(entry, llvm::bitc::BLOCKINFO_BLOCK_ID)) {
        read_block_info();
      } else if (is_block(entry, llvm::bitc::CONSTANTS_BLOCK_ID) && is_for_host) {
        read_constants();
      } else if (entry.Kind != Entry::Record) {
        skip(entry);
      } else if (const auto triple = text_of(entry, llvm::bitc::MODULE_CODE_TRIPLE)) {
        is_for_host = !triple->starts_with("amdg") && !triple->starts_with("spir");
        if (!is_for_host) break;
      }
    }
    return is_for_host;
  }

 private:
  using Entry = llvm::BitstreamEntry;
  static constexpr std::string_view what = "the bitcode";

  static bool is_block(const Entry& entry, unsigned id) {
    return entry.Kind == Entry::SubBlock && entry.ID == id;
  }

  Entry next() {
    const Entry entry = require(stream_.advance(), what);
    if (entry.Kind == Entry::Error) damaged("the bitcode ends too soon");
    return entry;
  }

  void skip(const Entry& entry) {
    if (entry.Kind != Entry::SubBlock) damaged("the bitcode has a record outside its blocks");
    require(stream_.SkipBlock(), what);
  }

  void read_block_info() {
    std::optional<llvm::BitstreamBlockInfo> info = require(stream_.ReadBlockInfoBlock(), what);
    if (!info) damaged("the bitcode's abbreviations cannot be read");
    block_info_ = std::move(*info);
  }

  /// Reads the record, and gives its operands as bytes if it has this code.
  std::optional<std::string> text_of(const Entry& record, unsigned code) {
    operands_.clear();
    if (require(stream_.readRecord(record.ID, operands_), what) != code) return std::nullopt;
    return std::string(operands_.begin(), operands_.end());
  }

  void read_constants() {
    require(stream_.EnterSubBlock(llvm::bitc::CONSTANTS_BLOCK_ID), what);
    for (Entry entry = next(); entry.Kind != Entry::EndBlock; entry = next()) {
      if (entry.Kind != Entry::Record)
        skip(entry);
      else if (std::optional<std::string> array = text_of(entry, llvm::bitc::CST_CODE_STRING))
        open_array(Bytes(std::move(*array)));
    }
  }

  void open_array(const Bytes& array) {
    // A program may hold a magic number as a constant, but that alone is shorter than any header.
    constexpr std::uint64_t smallest_header = 64;
    if (array.size() < smallest_header) return;
    const std::string name = arrays_ == 0 ? ".hip_fatbin" : formatted(".hip_fatbin.{}", arrays_);
    const std::size_t parts_before = contents_.parts.size();
    if (starts_bundle(array))
      open_bundles({array, part_.place.inside(name, Role::promised)}, contents_);
    else
      open_embedded({array, part_.place.inside(formatted(".array{}", arrays_), Role::promised)},
                    contents_);
    if (contents_.parts.size() > parts_before) ++arrays_;
  }

  const Part& part_;
  Contents& contents_;
  llvm::BitstreamBlockInfo block_info_;
  llvm::BitstreamCursor stream_;
  llvm::SmallVector<std::uint64_t> operands_;
  int arrays_ = 0;  ///< Those that held GPU code.
};

}  // namespace

bool open_host_bitcode(const Part& part, Contents& contents) {
  // The other magic number is that of Apple's wrapper, and no ROCm runs there.
  if (!part.bytes.starts_with("BC")) return true;
  return BitcodeReader(part, contents).read_module();
}

}  // namespace gfxocc
