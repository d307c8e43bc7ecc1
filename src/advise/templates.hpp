// All instantiations of a template share its declaration, so a line that is pasted there must be
// right for every one. It is therefore worked out from what they have in common, and each of them
// arrives at the same line.
#pragma once

#include <optional>
#include <string>

#include "advise/subject.hpp"

namespace gfxocc::advising {

bool shares_its_declaration(const Subject& s);

/// The bound that fits every known launch and has room for the hungriest instantiation, with no
/// minimum of waves. Absent if the kernel has its declaration to itself, or no one bound will do.
std::optional<SourceChange> setting_for_all(const Subject& s);

/// Whether `change` may be written as constants at the kernel's declaration.
bool is_right_for_all(const Subject& s, const SourceChange& change);

/// A sentence, with a space before it, on what `change` means for the other instantiations.
std::string remark_on_instantiations(const Subject& s, const SourceChange& change);

}  // namespace gfxocc::advising
