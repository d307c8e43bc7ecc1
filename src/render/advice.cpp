#include "render/columns/advice.hpp"

#include "gfxocc/assessment.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/output.hpp"
#include "render/data/sarif.hpp"
#include "render/escape.hpp"
#include "render/html/pages.hpp"
#include "render/kernel_stream.hpp"
#include "render/text/advice.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

/// As a compiler warns. Without a line table the place is the binary.
void append_diagnostics(const Kernel& kernel, bool with_minor, Buffer& out) {
  for (const Advice& piece : pieces_of(kernel, with_minor)) {
    const Location& at = piece.location;
    out += printable(formatted(
        "{}: {}: {} on {}: {} [{}]",
        at.file ? formatted("{}:{}", at.file->path, at.line) : std::string(kernel.file.view()),
        piece.is_minor ? "note" : "warning", display_name(kernel), full_target(kernel),
        piece.text(), name_of(piece.code)));
    out += '\n';
  }
}

}  // namespace

void write_advice(const Output& output, const Report& report) {
  const std::vector<Kernel>& kernels = report.kernels;

  if (output.format == Format::html) return html::write_report(output, {"advise"}, report);
  if (is_data(output.format)) return write_data(output, advice_view(output.show_all), report);
  if (output.format == Format::sarif) return write_sarif(output, report);

  if (output.format == Format::diagnostics)
    return write_each(output, kernels.size(), [&](std::size_t index, Buffer& out) {
      append_diagnostics(kernels[index], output.show_all, out);
    });
  Page page(output);
  write_advice_page(page, kernels);
}

}  // namespace gfxocc
