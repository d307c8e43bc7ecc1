#pragma once

#include <optional>

#include "read/objects/descriptor.hpp"
#include "read/objects/metadata.hpp"
#include "read/objects/target_id.hpp"

namespace gfxocc {

/// A kernel from its two descriptions. The metadata says what is used and the descriptor what is
/// allocated. Where they disagree by more than a compiler's padding, the descriptor is right.
Kernel reconcile(const TargetId& target, const KernelMetadata& metadata,
                 const std::optional<Descriptor>& descriptor);

/// Replaces the bound on the architectural VGPRs with `vgprs`, if that agrees with the total.
void offer_exact_vgprs(int vgprs, Kernel& kernel);

}  // namespace gfxocc
