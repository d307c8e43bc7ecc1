// What the commands that read kernels have in common.
#pragma once

#include "cli/options.hpp"
#include "gfxocc/code_change.hpp"
#include "render/kernel_stream.hpp"

namespace gfxocc::cli {

/// The options of a scan, with the configuration file loaded and named on standard error.
ScanOptions configured(const Options& options);

/// Set to look into the code only as far as a comparison and its format need.
ScanOptions for_old_side(ScanOptions scan);
ScanOptions for_new_side(ScanOptions scan, const Report& old, Format format);

/// `add_digests`, with its progress and a note on the kernels that get none.
void digest_changes(Build before, Build after, ScanOptions scan, bool wants_all);

/// Scans with progress on the terminal.
Report scan_with_progress(const std::vector<Input>& inputs, ScanOptions options);

/// Says a report's errors, its warnings and what it had to assume, once each.
void say_problems(const Report& report);

/// Scans the inputs, arranges the kernels, and has `write` show them. Where neither the format nor
/// the arrangement needs them all at once, they are written as they are read, through `view`.
Exit list_kernels(const Options& options, void (*write)(const Output&, const Report&),
                  KernelView view);

}  // namespace gfxocc::cli
