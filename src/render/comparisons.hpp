// The results of `diff` and `check`.
#pragma once

#include <span>

#include "gfxocc/check.hpp"
#include "render/output.hpp"

namespace gfxocc {

/// `report` is the new side, with the errors of both.
void write_diff(const Output& output, const Report& report, std::span<const Change> changes);

void write_check(const Output& output, const Report& report, const CheckResult& result);

/// A saved scan with only what a comparison needs, and one line for each kernel.
void write_baseline(const Output& output, std::span<const Kernel> kernels);

}  // namespace gfxocc
