// `--format html`: one page that works offline. This folder writes its data, and web/ shows them.
#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "gfxocc/check.hpp"
#include "gfxocc/diff.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/report.hpp"
#include "gfxocc/sweep.hpp"
#include "render/output.hpp"

namespace gfxocc::html {

/// What a result was made from.
struct Origin {
  std::string_view command;
  std::vector<std::string> inputs{};
  std::vector<std::vector<std::string>> options{};  ///< Each with its values.
  std::size_t found = 0;                            ///< Kernels, before they were arranged.
  bool by_family = false;
  /// Gives kernels once more, with these analyses. Without it the page has no listings.
  std::function<std::vector<std::optional<Kernel>>(std::span<const Kernel* const>, PressureOptions)>
      reread{};
  bool quotes_source = true;
  /// Is told the names of the source files that the page holds lines of, if there are any.
  std::function<void(const std::set<std::string>&)> on_quoted{};
};

/// Throws UsageError if the program was built without the page.
void require_page();

/// Asks a scan for what the page shows of kernels that get no listing.
void request_curves(PressureOptions& options);

/// A calculation becomes the calculator.
void write_report(const Output& output, const Origin& origin, const Report& report);

/// `report` is the new side, with the errors of both.
void write_diff(const Output& output, const Origin& origin, const Report& report,
                std::span<const Change> changes);

void write_check(const Output& output, const Origin& origin, const Report& report,
                 const CheckResult& result);

void write_sweep(const Output& output, const Origin& origin, std::span<const Variant> variants);

}  // namespace gfxocc::html
