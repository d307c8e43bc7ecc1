#include "read/containers/stream.hpp"

#include <bzlib.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/MathExtras.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <cstdlib>
#include <span>

#include "support/input_error.hpp"

namespace gfxocc {

class Decoder {
 public:
  Decoder() = default;
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  virtual ~Decoder() = default;

  /// Drops from both what it has read and written. True at the end of the stream.
  virtual bool step(std::string_view& in, std::span<char>& out) = 0;
};

namespace {

constexpr std::size_t piece_size = 1 << 16;

[[noreturn]] void refuse_window() {
  fail(
      "its compression asks for a window that is far larger than the file, like a decompression "
      "bomb; if that is intended, raise --max-ratio");
}

void require_memory(bool has_memory) {
  if (!has_memory) throw std::bad_alloc();
}

std::size_t checked_zstd(std::size_t result) {
  if (ZSTD_isError(result) != 0)
    damaged(formatted("cannot unpack the zstd stream ({})", ZSTD_getErrorName(result)));
  return result;
}

void check_zlib(int status, int expected) {
  if (status != expected) damaged(formatted("cannot unpack the zlib stream ({})", zError(status)));
}

/// zlib, liblzma and libbz2 name these fields alike.
template <class State, class Call>
auto advance(State& state, std::string_view& in, std::span<char>& out, Call call) {
  const auto in_size = static_cast<unsigned>(std::min<std::size_t>(in.size(), 1 << 30));
  const auto out_size = static_cast<unsigned>(std::min<std::size_t>(out.size(), 1 << 30));
  state.next_in = reinterpret_cast<decltype(state.next_in)>(const_cast<char*>(in.data()));
  state.next_out = reinterpret_cast<decltype(state.next_out)>(out.data());
  state.avail_in = in_size;
  state.avail_out = out_size;
  const auto status = call();
  in.remove_prefix(in_size - state.avail_in);
  out = out.subspan(out_size - state.avail_out);
  return status;
}

class Deflate final : public Decoder {
 public:
  static constexpr int bare = -MAX_WBITS;
  static constexpr int gzip = MAX_WBITS + 16;

  explicit Deflate(int framing) { require_memory(inflateInit2(&state_, framing) == Z_OK); }
  ~Deflate() override { inflateEnd(&state_); }

  bool step(std::string_view& in, std::span<char>& out) override {
    const int status = advance(state_, in, out, [&] { return inflate(&state_, Z_NO_FLUSH); });
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      damaged(
          formatted("cannot inflate it ({})", state_.msg != nullptr ? state_.msg : zError(status)));
    return status == Z_STREAM_END;
  }

 private:
  z_stream state_{};
};

class Xz final : public Decoder {
 public:
  explicit Xz(std::uint64_t largest_window) {
    constexpr std::uint64_t tables_size = 1 << 20;
    require_memory(lzma_stream_decoder(&state_, largest_window + tables_size, 0) == LZMA_OK);
  }
  ~Xz() override { lzma_end(&state_); }

  bool step(std::string_view& in, std::span<char>& out) override {
    const lzma_ret status = advance(state_, in, out, [&] { return lzma_code(&state_, LZMA_RUN); });
    if (status == LZMA_MEMLIMIT_ERROR) refuse_window();
    require_memory(status != LZMA_MEM_ERROR);
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
      damaged("cannot unpack the xz stream");
    return status == LZMA_STREAM_END;
  }

 private:
  lzma_stream state_{};
};

class Bzip2 final : public Decoder {
 public:
  Bzip2() { require_memory(BZ2_bzDecompressInit(&state_, 0, 0) == BZ_OK); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&state_); }

  bool step(std::string_view& in, std::span<char>& out) override {
    const int status = advance(state_, in, out, [&] { return BZ2_bzDecompress(&state_); });
    if (status != BZ_OK && status != BZ_STREAM_END) damaged("cannot unpack the bzip2 stream");
    return status == BZ_STREAM_END;
  }

 private:
  bz_stream state_{};
};

class Zstd final : public Decoder {
 public:
  explicit Zstd(std::uint64_t largest_window) : state_(ZSTD_createDCtx()) {
    require_memory(state_ != nullptr);
    ZSTD_DCtx_setParameter(state_, ZSTD_d_windowLogMax,
                           static_cast<int>(llvm::Log2_64(largest_window)));
  }
  ~Zstd() override { ZSTD_freeDCtx(state_); }

  bool step(std::string_view& in, std::span<char>& out) override {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(state_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) refuse_window();
    require_memory(ZSTD_getErrorCode(status) != ZSTD_error_memory_allocation);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    return checked_zstd(status) == 0;
  }

 private:
  ZSTD_DCtx* state_;
};

enum class Method { none, gzip, xz, zstd, bzip2 };

Method method_of(llvm::StringRef start) {
  if (start.starts_with("\x1f\x8b\x08")) return Method::gzip;
  if (start.starts_with("\3757zXZ")) return Method::xz;
  // pzstd starts with a frame that is to be skipped.
  if (start.starts_with("\x28\xb5\x2f\xfd") || start.starts_with("P*M\x18")) return Method::zstd;
  if (start.starts_with("BZh") && start.substr(4).starts_with("1AY&SY")) return Method::bzip2;
  return Method::none;
}

std::unique_ptr<Decoder> decoder_for(std::string_view start, std::uint64_t largest_window) {
  const Method method = method_of(start);
  if (method == Method::gzip) return std::make_unique<Deflate>(Deflate::gzip);
  if (method == Method::xz) return std::make_unique<Xz>(largest_window);
  if (method == Method::zstd) return std::make_unique<Zstd>(largest_window);
  return std::make_unique<Bzip2>();
}

/// Throws if the input has ended too soon.
bool step(Decoder& decoder, std::string_view& in, std::span<char>& out) {
  const std::size_t before = in.size() + out.size();
  const bool has_ended = decoder.step(in, out);
  if (!has_ended && in.size() + out.size() == before) damaged("the compressed data ends too soon");
  return has_ended;
}

/// What the highest presets use, or as much as the file may unpack to.
std::uint64_t largest_window_for(const Bytes& packed, const Place& place) {
  const double by_ratio =
      static_cast<double>(packed.size()) / place.expansion * place.options->limits.ratio;
  return static_cast<std::uint64_t>(std::clamp(by_ratio, double{1U << 27}, double{1U << 31}));
}

}  // namespace

bool is_compressed(const Bytes& start) { return method_of(start.view()) != Method::none; }

std::string_view without_compression_suffix(std::string_view name) {
  for (const std::string_view suffix : {".gz", ".xz", ".zst", ".bz2"})
    if (name.ends_with(suffix)) return name.substr(0, name.size() - suffix.size());
  return name;
}

Stream::Stream(Bytes packed, const Place& place)
    : packed_(std::move(packed)),
      rest_(packed_.view()),
      largest_window_(largest_window_for(packed_, place)),
      buffer_(piece_size, '\0') {}

Stream::~Stream() = default;

std::string_view Stream::next() {
  std::span<char> out = buffer_;
  while (out.size() == buffer_.size()) {
    if (!decoder_) {
      rest_ = llvm::StringRef(rest_).ltrim('\0');
      if (rest_.empty()) break;
      decoder_ = decoder_for(packed_.view(), largest_window_);
    }
    if (step(*decoder_, rest_, out)) decoder_ = nullptr;
  }
  return {buffer_.data(), buffer_.size() - out.size()};
}

Bytes unpacked(const Bytes& packed, Place& place) {
  // realloc moves the pages of a large block, where a vector would hold them twice.
  std::unique_ptr<char, decltype(&std::free)> all(nullptr, std::free);
  std::size_t size = 0;
  std::size_t room = 0;
  Stream stream(packed, place);
  for (std::string_view piece; !(piece = stream.next()).empty(); size += piece.size()) {
    place.check_unpacked_size(stream.consumed(), size + piece.size());
    place.spend_allowance(piece.size());
    if (size + piece.size() > room) {
      room += room / 4 + piece_size;
      auto* grown = static_cast<char*>(std::realloc(all.get(), room));
      require_memory(grown != nullptr);
      std::ignore = all.release();
      all.reset(grown);
    }
    piece.copy(all.get() + size, piece.size());
  }
  place.expansion *= std::max(static_cast<double>(size) / static_cast<double>(packed.size()), 1.0);
  return Bytes::adopt(std::move(all), size);
}

Bytes inflated(const Bytes& packed, std::uint64_t size) {
  return Bytes::allocate(size, [&](char* start) {
    Deflate decoder(Deflate::bare);
    std::string_view in = packed.view();
    for (std::span out(start, size); !out.empty();)
      if (step(decoder, in, out) && !out.empty()) damaged("the member is shorter than it claims");
  });
}

Bytes decompress(Compression method, const Bytes& stream, std::uint64_t size, Place& place) {
  place.unpack(stream.size(), size);
  return Bytes::allocate(size, [&](char* out) {
    auto written = static_cast<uLongf>(size);
    if (method == Compression::zstd)
      written = checked_zstd(ZSTD_decompress(out, size, stream.view().data(), stream.size()));
    else
      check_zlib(uncompress(reinterpret_cast<Bytef*>(out), &written,
                            reinterpret_cast<const Bytef*>(stream.view().data()), stream.size()),
                 Z_OK);
    if (written != size)
      damaged(formatted("the stream unpacks to {} bytes, not {}", written, size));
  });
}

std::uint64_t stream_size(Compression method, const Bytes& bytes) {
  std::string_view in = bytes.view();
  if (method == Compression::zstd)
    return checked_zstd(ZSTD_findFrameCompressedSize(in.data(), in.size()));
  // Only inflating a zlib stream shows where it ends.
  z_stream state{};
  check_zlib(inflateInit(&state), Z_OK);
  const llvm::scope_exit release([&] { inflateEnd(&state); });
  std::vector<char> discarded(piece_size);
  int status = Z_OK;
  while (status == Z_OK) {
    std::span<char> out = discarded;
    status = advance(state, in, out, [&] { return inflate(&state, Z_NO_FLUSH); });
  }
  check_zlib(status, Z_STREAM_END);
  return bytes.size() - in.size();
}

}  // namespace gfxocc
