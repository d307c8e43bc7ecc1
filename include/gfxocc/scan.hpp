// From files to analysed kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/config.hpp"
#include "gfxocc/demand.hpp"
#include "gfxocc/loops.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/report.hpp"

namespace gfxocc {

std::string_view version();

struct Input {
  std::string path;  ///< A file or a folder; `-` is standard input.
  /// If set, these bytes are read instead, and `path` only names them. They must outlive the scan.
  std::optional<std::string_view> bytes{};
};

/// Bounds on what a hostile or broken input can cost.
struct ReadLimits {
  int depth = 16;                            ///< Containers inside containers.
  ByteCount unpacked = ByteCount{64} << 30;  ///< Bytes unpacked from one file in all.
  int ratio = 500;                           ///< Unpacked size over the size in the file.
};

/// Assembly, IR and MIR are handed to LLVM in a child process, which is the gfxocc program.
struct WorkerOptions {
  std::string executable;              ///< Empty to look for `gfxocc` on PATH.
  std::optional<int> seconds;          ///< Of processor time; by default it grows with the input.
  std::optional<ByteCount> memory;     ///< Likewise.
  std::optional<int> build_seconds{};  ///< On the clock, for one run of the user's compiler.
};

/// Called with the pieces of work done and known so far, by one thread at a time.
using Progress = std::function<void(std::size_t done, std::size_t known)>;

/// How much of a kernel's code a report keeps. Each depth includes those before it.
enum class PressureDepth : std::uint8_t {
  none,
  spills,        ///< `Kernel::spill_code`, of the kernels whose counts leave room for a spill.
  peaks,         ///< `Kernel::pressure`, `demand` and `loops`.
  instructions,  ///< `Pressure::instructions`.
};

/// How much of its memory accesses it keeps. Each depth includes those before it.
enum class MemoryDepth : std::uint8_t {
  none,
  costs,     ///< Of the LDS accesses.
  accesses,  ///< With the global ones, and the cures.
  lanes,     ///< With `LdsAccess::worst`.
};

/// The results that each kernel of a report keeps. They change no answer: an analysis or a rule
/// asks for what it needs, whether that is kept or not.
struct PressureOptions {
  PressureDepth depth = PressureDepth::none;
  bool locate_kernels = false;  ///< `Kernel::definition`.
  int curve_points = 0;         ///< The most points that a curve may have.
  bool read_source = false;     ///< `Kernel::quoted`, from the depth `peaks` on.
  /// Where to look for source files: a folder, or `OLD=NEW` to replace the start of a path.
  std::vector<std::string> source_dirs;
  bool profile_lines = false;  ///< `Kernel::line_profiles`.
  /// If set, only the machine code of these kernels is read. It is called on several threads.
  std::function<bool(const Kernel&)> only{};
  bool search_scratch = false;             ///< `Kernel::spill_code`, of kernels that use scratch.
  MemoryDepth memory = MemoryDepth::none;  ///< `Kernel::memory`.
  bool cross_reference = false;            ///< That of `Kernel`, at the depth `instructions`.
  bool hash_code = false;                  ///< `Kernel::code_hash`.
  bool cycles = false;                     ///< `Kernel::cycles`.
  bool digest = false;                     ///< `Kernel::digest`.
};

struct ScanOptions {
  /// Targets or products. They select among inputs that name their target; a single one is also
  /// supplied to inputs that do not.
  std::vector<std::string> targets;
  std::string kernel;  ///< A regular expression to find in the mangled or the demangled name.
  std::optional<int> workgroup_size;
  std::optional<ByteCount> dynamic_lds_bytes;
  Config config;
  std::vector<std::string> traces;  ///< Paths of rocprof's CSV files and databases.
  std::optional<Llvm> llvm;
  int jobs = 0;                     ///< 0 for one per core. The report is the same for any number.
  std::optional<int> waves_per_eu;  ///< Compile IR with this `amdgpu-waves-per-eu` minimum.
  bool functions_suffice = false;   ///< An input with only device functions is no error.
  PressureOptions pressure;
  ReadLimits limits;
  WorkerOptions worker;
  Progress progress;
  /// If set, the report keeps no kernels, so that memory does not grow with the input. They come
  /// here in batches, on several threads at once, and each function that this returns is then
  /// called in input order. It cannot be used with `traces`.
  std::function<std::function<void()>(std::vector<Kernel>)> stream;
  std::optional<int> wave_size;  ///< For inputs that do not say.
  /// Decodes every kernel to see that its descriptor covers its code. Otherwise that is taken on
  /// trust where a compiler wrote both, since it would take far longer than all the rest of a scan.
  bool search_all_code = false;
  std::optional<Shape> shape;  ///< Takes the place of `workgroup_size`.
  std::string exclude;         ///< Like `kernel`, for those to leave out.
  bool advise = false;         ///< Fills in `Kernel::advice`.
  /// The inputs are an earlier build to compare with. A launch that they have stored then stands,
  /// whatever the options, the configuration and the traces say of today's.
  bool is_baseline = false;
  bool advise_in_full = false;  ///< With `advise`: also the next level, however far that is.
  bool keep_code = false;       ///< Each kernel holds on to its code object.
  std::vector<ArgumentValue> arguments;
  std::vector<std::string> ignored_advice;  ///< Codes of advice that is not given.

  /// Whether the results that are asked for take every kernel's instructions.
  [[nodiscard]] bool decodes_all_code() const {
    return advise || pressure.depth >= PressureDepth::peaks ||
           pressure.memory != MemoryDepth::none || pressure.cycles || pressure.digest;
  }
};

/// Reads and analyses every kernel. Throws UsageError for bad options; an input that cannot be
/// read, or holds no kernel, becomes an entry of `Report::errors`.
Report scan(const std::vector<Input>& inputs, const ScanOptions& options = {});

}  // namespace gfxocc
