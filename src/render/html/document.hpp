#pragma once

#include <llvm/Support/JSON.h>

#include <functional>

#include "render/output.hpp"

namespace gfxocc::html {

using Json = llvm::json::OStream;

/// Writes the page around one JSON object, whose attributes web/src/schema.d.ts describes.
void write_document(const Output& output, const std::function<void(Json&)>& write_attributes);

}  // namespace gfxocc::html
