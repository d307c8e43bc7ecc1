#include "render/kernel_stream.hpp"

#include "read/withdrawn.hpp"
#include "render/columns/function.hpp"
#include "render/columns/launch.hpp"
#include "render/text/kernel_table.hpp"

namespace gfxocc {
namespace {

/// For a null kernel, the header.
void append_csv(const KernelView& view, const Kernel* kernel, Buffer& out) {
  if (view.append_csv != nullptr) return view.append_csv(kernel, out);
  append_csv_line(view.columns, kernel, out);
}

void write_tail(JsonDocument& document, const Report& report) {
  if (report.functions) document.list<Function>("functions", function_columns(), *report.functions);
  if (report.unmatched)
    document.list<UnmatchedLaunch>("unmatched", unmatched_columns(), *report.unmatched);
  document.finish(report);
}

}  // namespace

KernelStream::KernelStream(const Output& output, KernelView view, std::string config_path)
    : output_(output), view_(view), config_path_(std::move(config_path)) {
  if (view.is_row && is_for_people(output.format))
    table_ = std::make_shared<KernelTable>(view.columns);
}

std::function<void()> KernelStream::prepare(std::span<const Kernel> kernels) {
  if (table_) return table_->prepare(kernels);
  return [this, text = text_of(kernels)] { write(text.str()); };
}

Buffer KernelStream::text_of(std::span<const Kernel> kernels) const {
  constexpr std::size_t usual_row_size = 2048;
  Buffer text;
  text.reserve(kernels.size() * usual_row_size);
  for (const Kernel& kernel : kernels) {
    if (output_.format == Format::json) {
      text += JsonDocument::item_separator;
      append_json_object(view_.columns, kernel, text);
    } else if (output_.format == Format::csv) {
      append_csv(view_, &kernel, text);
    } else {
      Output to_text = output_;
      to_text.write = [&text](std::string_view piece) { text += piece; };
      text += '\n';
      Page page(to_text);
      view_.write_page(page, kernel);
    }
  }
  return text;
}

void KernelStream::start() {
  if (std::exchange(has_started_, true)) return;
  if (output_.format == Format::csv) write_data(output_, view_, {});
  if (output_.format == Format::json) document_.emplace(output_, config_path_).open_list("kernels");
}

void KernelStream::write(std::string_view text) {
  if (text.empty()) return;
  // Nothing comes before the first kernel, so it needs no comma or blank line.
  if (!has_started_ && output_.format != Format::csv) text.remove_prefix(1);
  start();
  output_.write(text);
}

void KernelStream::finish(const Report& report) {
  if (table_) {
    table_->withdraw(withdrawn_files(report));
    Page page(output_);
    return table_->write(page);
  }
  const bool is_empty = !has_started_;
  start();
  if (!document_) return;
  document_->close_list(is_empty);
  write_tail(*document_, report);
}

void write_data(const Output& output, const KernelView& view, const Report& report) {
  if (output.format != Format::csv) {
    JsonDocument document(output, report.config_path);
    return write_json(document, view.columns, report);
  }
  write_each(output, report.kernels.size() + 1, [&](std::size_t index, Buffer& out) {
    append_csv(view, index == 0 ? nullptr : &report.kernels[index - 1], out);
  });
}

void write_json(JsonDocument& document, Columns<Kernel> columns, const Report& report) {
  document.list<Kernel>("kernels", columns, report.kernels);
  write_tail(document, report);
}

}  // namespace gfxocc
