// Descriptors and metadata from a listing's own text.
#pragma once

#include "read/listings/outline.hpp"
#include "read/objects/code_object.hpp"

namespace gfxocc {

/// The module of a listing that could not be assembled. Throws InputError if a count is not known.
Module module_from_directives(const Outline& outline);

/// Gives an assembled module the counts that its descriptors hold only in blocks.
void add_exact_counts(const Outline& outline, Module& module);

/// The SGPRs beyond the numbered ones, as the listing's target reserves them.
int extra_sgprs_of(const Outline& outline, bool vcc, bool flat_scratch);

}  // namespace gfxocc
