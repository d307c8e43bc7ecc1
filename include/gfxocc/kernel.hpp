// One kernel for one target: what the input says of it, and the two answers. The fields are named
// as in the JSON (docs/json.md). What the input does not tell is absent, never zero.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "gfxocc/calls.hpp"
#include "gfxocc/compiler.hpp"
#include "gfxocc/hardware.hpp"
#include "gfxocc/launch.hpp"
#include "gfxocc/location.hpp"
#include "gfxocc/product.hpp"
#include "gfxocc/shape.hpp"
#include "gfxocc/text.hpp"

namespace gfxocc {

inline constexpr int assumed_workgroup_size = 256;

/// Where the workgroup size came from. An earlier source overrides a later one.
enum class SizeSource : std::uint8_t { option, config, launch, required, bound, assumed };

inline constexpr std::array<std::string_view, 6> size_source_names{"option",   "config", "launch",
                                                                   "required", "bound",  "assumed"};

constexpr std::string_view name_of(SizeSource source) {
  return size_source_names.at(static_cast<std::size_t>(source));
}

struct Note {
  std::string code;
  std::string text;
};

/// What a kernel was written in, as far as its build shows.
enum class Language : std::uint8_t { unknown, hip, opencl, openmp, triton, assembly };

constexpr std::string_view name_of(Language language) {
  constexpr std::array<std::string_view, 6> names{"unknown", "hip",    "opencl",
                                                  "openmp",  "triton", "assembly"};
  return names.at(static_cast<std::size_t>(language));
}

struct Advice;
struct ArgumentValues;
struct Assessment;
struct Code;
struct CrossReference;
struct Cycles;
struct Digest;
struct LineProfile;
struct Loops;
struct MeasuredCode;
struct Memory;
struct Pressure;
struct QuotedLines;
struct RegisterDemand;
struct SpillCode;
struct TritonBuild;

struct Kernel {
  Text name;
  Text demangled;
  Text file;
  Text member;   ///< The way to it through containers, joined by `!`.
  Text entry;    ///< The symbol of its code, where that is not `name`.
  Text variant;  ///< The settings that tell kernels of one name apart, such as Triton's.

  // What it was compiled for.
  Text target;
  Text target_features;
  Mode mode;
  int dynamic_vgpr_block = 0;
  std::optional<Range> declared_workgroup_size;  ///< 1 to the bound, where only that is known.
  std::optional<int> producer;                   ///< The major version of the LLVM that built it.

  // What it uses.
  std::optional<int> vgprs;
  std::optional<int> agprs;
  std::optional<int> total_vgprs;
  std::optional<int> sgprs;
  std::optional<int> vgpr_spills;
  std::optional<int> sgpr_spills;
  std::optional<ByteCount> lds_bytes;
  std::optional<ByteCount> scratch_bytes;
  std::optional<bool> dynamic_stack;
  bool uses_dynamic_lds = false;       ///< False proves nothing: few inputs tell.
  bool is_calculation = false;         ///< Made from numbers; those left out are taken to be small.
  CompilerAnswer stated;               ///< The descriptor's blocks, and what the compiler printed.
  std::vector<Note> input_notes;       ///< `notes()` adds the model's own.
  std::shared_ptr<const Calls> calls;  ///< Only from assembly and IR.

  // How it is launched.
  int workgroup_size = assumed_workgroup_size;
  SizeSource workgroup_size_from = SizeSource::assumed;
  std::optional<ByteCount> dynamic_lds_bytes;
  const Target* compiled_for = nullptr;  ///< Null if the target is unknown.
  const Target* chip = nullptr;          ///< Set where it differs: generic code on a real chip.
  const Product* product = nullptr;
  std::shared_ptr<const Launch> launch;  ///< Only from a profile.

  // The answers, which `analyse()` fills in.
  std::optional<Occupancy> occupancy;
  CompilerAnswer compiler;
  std::shared_ptr<const Pressure> pressure;  ///< As far as `ScanOptions::pressure` asks for it.
  std::shared_ptr<const Memory> memory;      ///< Likewise.

  std::optional<Shape> shape;  ///< Of a launch. It holds only if its size is `workgroup_size`.
  SizeSource shape_from = SizeSource::assumed;

  Language language = Language::unknown;
  std::optional<int> min_waves_per_eu;  ///< What its author asked for. A binary does not tell.
  std::shared_ptr<const std::vector<Advice>> advice;  ///< With `ScanOptions::advise`; best first.

  // The registers that the functions which it calls spill. Absent if it is not known to call any.
  std::optional<int> callee_vgpr_spills;
  std::optional<int> callee_sgpr_spills;
  bool launch_is_stored = false;  ///< It is from a saved scan that was told its launch.

  // The other results of its machine code, as far as `ScanOptions::pressure` asks for them.
  Location definition;
  std::optional<std::uint64_t>
      code_hash;  ///< Of its instructions and its callees', wherever they lie.
  std::shared_ptr<const SpillCode> spill_code;
  std::shared_ptr<const RegisterDemand> demand;
  std::shared_ptr<const Loops> loops;
  std::shared_ptr<const QuotedLines> quoted;
  std::shared_ptr<const std::vector<LineProfile>> line_profiles;
  std::shared_ptr<const CrossReference> cross_reference;  ///< For the HTML page's listing.

  std::shared_ptr<const Cycles> cycles;
  std::shared_ptr<const Digest> digest;          ///< Also from a baseline.
  std::shared_ptr<const Assessment> assessment;  ///< How far `advice` can be trusted to be all.

  std::shared_ptr<const ArgumentValues> arguments;  ///< As far as the user has given them.
  std::shared_ptr<const MeasuredCode> measured;     ///< From a thread trace or from PC samples.
  std::shared_ptr<const TritonBuild> triton;        ///< Only from Triton's cache.
  std::shared_ptr<const Code> code;                 ///< With `ScanOptions::keep_code`.

  [[nodiscard]] std::string_view entry_symbol() const { return (entry ? entry : name).view(); }

  /// Takes `size` unless a stronger source has given one.
  void offer_workgroup_size(int size, SizeSource source) {
    if (source > workgroup_size_from) return;
    workgroup_size = size;
    workgroup_size_from = source;
  }

  /// Likewise, and its size with it.
  void offer_shape(Shape offered, SizeSource source) {
    offer_workgroup_size(offered.size(), source);
    if (source > shape_from) return;
    shape = offered;
    shape_from = source;
  }

  /// Whether the size is only the bound that a kernel without `__launch_bounds__` gets.
  [[nodiscard]] bool has_default_bound() const {
    return workgroup_size_from == SizeSource::bound && workgroup_size == max_workgroup_size;
  }

  /// Static plus dynamic LDS, if either is known.
  [[nodiscard]] std::optional<ByteCount> all_lds_bytes() const {
    if (!lds_bytes && !dynamic_lds_bytes) return std::nullopt;
    return lds_bytes.value_or(0) + dynamic_lds_bytes.value_or(0);
  }

  /// Whether the kernel is known to get LDS at launch, but not how much.
  [[nodiscard]] bool lacks_dynamic_lds() const { return uses_dynamic_lds && !dynamic_lds_bytes; }

  /// The work-items that a SIMD holds, by which wave32 and wave64 compare fairly. The occupancy
  /// must be known.
  [[nodiscard]] double resident_work_items() const {
    return occupancy->waves_per_simd * mode.wave_size;
  }

  [[nodiscard]] bool uses_scratch() const { return scratch_bytes > 0 || dynamic_stack == true; }

  /// VGPR plus SGPR spills, if both are known.
  [[nodiscard]] std::optional<int> spills() const {
    if (!vgpr_spills || !sgpr_spills) return std::nullopt;
    return *vgpr_spills + *sgpr_spills;
  }
};

/// All that the compiler decided of a kernel: equal for two copies of the same one.
inline auto resources_of(const Kernel& kernel) {
  return std::tie(kernel.total_vgprs, kernel.agprs, kernel.sgprs, kernel.lds_bytes,
                  kernel.scratch_bytes, kernel.vgpr_spills, kernel.sgpr_spills,
                  kernel.dynamic_stack, kernel.stated.vgpr_blocks, kernel.stated.sgpr_blocks,
                  kernel.mode.wave_size);
}

}  // namespace gfxocc
