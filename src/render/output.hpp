// Where and how results are written.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace gfxocc {

enum class Format { table, json, csv, markdown, sarif, llvm, html };

struct Output {
  Format format = Format::table;
  std::function<void(std::string_view)> write;
  int columns = 0;  ///< The terminal's width; 0 for a file or a pipe, where nothing is wrapped.
  bool colour = false;
  bool abridge = false;  ///< Show a summary of a long result.
  bool show_all = false;
  bool full_names = false;
  bool with_functions = false;
  int jobs = 0;
};

/// Has `append` write the text of each index on several threads, and writes the texts in order
/// without ever holding all of them.
void write_each(const Output& output, std::size_t count,
                const std::function<void(std::size_t, std::string&)>& append);

}  // namespace gfxocc
