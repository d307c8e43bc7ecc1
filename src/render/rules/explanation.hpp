// A rule's page, for those who read it outside the manual.
#pragma once

#include <string>

#include "gfxocc/advise.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// As Markdown, or else as text for a terminal.
void write_rule(const Output& output, AdviceCode code);

/// The same, on a page of any format.
void write_rule(Page& page, AdviceCode code);

/// The same, as a string.
std::string rule_text(AdviceCode code, Format format);

}  // namespace gfxocc
