// The terminal's report as data, so that the page shows the same sentences and tables.
#pragma once

#include "render/data/json_values.hpp"
#include "render/text/page.hpp"

namespace gfxocc::html {

std::string_view name_of(Tone tone);

// Unlike `json_text`, these own their texts.
llvm::json::Array texts_of(std::span<const std::string> texts);
llvm::json::Array headings_of(const Table& table);

struct BlockOptions {
  bool has_all_rows = true;  ///< As with `--all`.
  bool has_pictures =
      false;  ///< Those of a kernel are drawn anew, but an example of code is one too.
};

/// What `write` puts on a page, without titles and notes: the page has its own.
llvm::json::Array blocks_of(llvm::function_ref<void(Page&)> write, BlockOptions options = {});

}  // namespace gfxocc::html
