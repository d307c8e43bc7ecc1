// `--format html`: one page that works offline. This folder writes its data, and web/ shows them.
#pragma once

#include <span>
#include <string_view>

#include "gfxocc/diff.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/report.hpp"
#include "gfxocc/sweep.hpp"
#include "render/output.hpp"

namespace gfxocc::html {

/// Asks a scan for what the page's pressure view shows.
void request_curves(PressureOptions& options);

/// `command` is `scan`, `explain` or `pressure`. A calculation becomes the calculator.
void write_report(const Output& output, std::string_view command, const Report& report);

/// `report` is the new side, with the errors of both.
void write_diff(const Output& output, const Report& report, std::span<const Change> changes);

void write_sweep(const Output& output, std::span<const Variant> variants);

}  // namespace gfxocc::html
