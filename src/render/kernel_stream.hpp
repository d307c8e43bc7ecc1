#pragma once

#include <optional>
#include <span>
#include <string>

#include "gfxocc/report.hpp"
#include "render/data/json_document.hpp"

namespace gfxocc {

class KernelTable;

/// How a command shows a kernel on its own.
struct KernelView {
  Columns<Kernel> columns;
  /// Null where the table or Markdown is not a page for each kernel.
  void (*write_page)(Page&, const Kernel&) = nullptr;
  /// Where CSV has other rows than one for each kernel. For a null kernel, it appends the header.
  void (*append_csv)(const Kernel*, Buffer&) = nullptr;
  /// The table or Markdown is one row of `columns` for each kernel.
  bool is_row = false;
  /// Set where a terminal shows only the first kernels of a long list, and so many at most.
  std::optional<std::size_t> most_in_terminal{};

  [[nodiscard]] bool streams_as(Format format) const {
    return is_data(format) || (is_for_people(format) && (write_page != nullptr || is_row));
  }
};

/// Writes a report while it is still being read.
class KernelStream {
 public:
  KernelStream(const Output& output, KernelView view, std::string config_path);

  /// Formats the kernels, on any thread. The functions that it returns write them, and are to be
  /// called once each, in order.
  [[nodiscard]] std::function<void()> prepare(std::span<const Kernel> kernels);
  /// Writes all of the report but its kernels.
  void finish(const Report& report);

 private:
  [[nodiscard]] Buffer text_of(std::span<const Kernel> kernels) const;
  void start();
  void write(std::string_view text);

  const Output& output_;
  KernelView view_;
  std::string config_path_;
  bool has_started_ = false;
  std::optional<JsonDocument> document_;
  std::shared_ptr<KernelTable> table_;  ///< Rows wait here until the columns' widths are known.
};

/// A whole report as CSV, if that is the format, and else as JSON.
void write_data(const Output& output, const KernelView& view, const Report& report);

/// As JSON, after what the caller has put into the document.
void write_json(JsonDocument& document, Columns<Kernel> columns, const Report& report);

}  // namespace gfxocc
