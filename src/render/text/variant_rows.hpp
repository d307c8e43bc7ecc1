#pragma once

#include <span>
#include <vector>

#include "gfxocc/sweep.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// A sweep with a row for each result of each kernel and target, in their ranks.
struct VariantRows {
  /// Unless `is_unfolded`, variants with equal results share a row.
  explicit VariantRows(std::span<const Variant> variants, bool is_unfolded = false);

  /// Adds the labels, the kernels' columns, and what else there is to say of a row.
  void add_to(Table& table) const;

  std::vector<Kernel> kernels;
  std::vector<std::size_t> groups;  ///< By kernel; equal for those that are ranked together.
  std::vector<Shown> labels;        ///< By kernel; those of the best results have the good tone.
  std::vector<Shown> bases;
  std::vector<Shown> reuse;  ///< Empty unless some variants differ in it.
  std::vector<Shown> faults;
  std::vector<Shown> reasons;
  std::vector<Shown> equals;
  Table idle_settings;
  Table failures;
};

/// What "best" and "estimated" mean in those rows.
void write_sweep_caveats(Page& page, std::span<const Variant> variants);

}  // namespace gfxocc
