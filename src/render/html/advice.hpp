#pragma once

#include "gfxocc/advise.hpp"
#include "render/data/json_values.hpp"

namespace gfxocc::html {

/// As a JSON list, with each piece's sentences apart.
void append_advice(std::span<const Advice> pieces, Buffer& out);

/// Sentences on what an advised kernel's silence means, and on the advice that is ignored.
void append_remarks(const Kernel& kernel, Buffer& out);

/// Sentences on what was not judged.
void append_gaps(const Kernel& kernel, Buffer& out);

/// What `advise --explain` says of each rule.
void write_rules(Json& json);

}  // namespace gfxocc::html
