// From a kernel's facts to its two answers, and the words that go with them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

/// Fills in `occupancy` and `compiler`. Without `llvm`, the kernel's producer picks the compiler's
/// rules, and a figure that the compiler printed stands.
void analyse(Kernel& kernel, std::optional<Llvm> llvm = std::nullopt);

/// The unit that the kernel runs on. Its target must be known.
Unit unit_of(const Kernel& kernel);

/// The unit that the compiler had in mind, which for generic code is not the chip's.
Unit compiled_unit_of(const Kernel& kernel);

/// What the kernel asks of its unit at launch. Its target must be known.
Usage usage_of(const Kernel& kernel);

/// Every assumption, doubt and surprise in an analysed kernel's answers.
std::vector<Note> notes(const Kernel& kernel);

/// The codes of `notes()`, which is much quicker than writing their texts.
std::vector<std::string_view> note_codes(const Kernel& kernel);

/// Whether `notes()` derives this note, as opposed to finding it among the `input_notes`.
bool is_model_note(std::string_view code);

/// A kernel given as numbers. Counts that are left out are taken not to limit.
struct Calculation {
  std::string target;  ///< A target, an alias or a product.
  std::optional<int> vgprs;
  std::optional<int> agprs;
  std::optional<int> sgprs;  ///< The total, as compilers report it.
  std::optional<ByteCount> lds_bytes;
  std::optional<ByteCount> dynamic_lds_bytes;
  std::optional<Range> workgroup_size;  ///< The hardware's answer is for the largest.
  std::optional<Range> waves_per_eu;    ///< If given, the compiler's padding is applied.
  Mode mode;
  int dynamic_vgpr_block = 0;
  Llvm llvm = Llvm::v22;
};

/// Throws UsageError for an unknown target, or for what the target does not have.
Kernel calculate(const Calculation& calculation);

}  // namespace gfxocc
