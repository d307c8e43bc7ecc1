#pragma once

#include <optional>
#include <vector>

#include "flow/function.hpp"

namespace gfxocc::machine {

/// Of the kernel or its callees, in any order: `PathStep::instruction`, or a pointer into
/// `code.function(index).instructions`. `instruction_at` finds one by its address.
using Instructions = std::vector<const Instruction*>;

/// The code as it would be without a fault. Set as many members as the cure changes.
struct Remedy {
  /// They are gone, and so is the waiting for them: spill code, copies, a library function. For a
  /// sequence that gets shorter, such as a division, name all but as many as would stay.
  Instructions removed{};
  /// VALU instructions that cost no more than `v_add_f32`, as FP64 does once it is FP32.
  Instructions simplified{};

  /// LDS accesses without conflicts, or global ones that touch no more segments than they must.
  Instructions ideal{};
  /// Each group is of one kind and one space, and becomes as few accesses of 16 bytes a lane as
  /// hold it. These stand where the first ones stood.
  std::vector<Instructions> merged{};
  /// Accesses of a stream that move 16 bytes a lane, and so come only in one trip of several.
  Instructions widened{};

  /// The loads of each group are issued with the first of it, so only that one's latency is felt.
  std::vector<Instructions> issued_together{};
  /// Loads that are issued so early, such as a trip ahead, that nothing waits for them.
  Instructions hidden{};

  /// The occupancy afterwards. It may be lower, where that is the price of the cure.
  std::optional<double> waves_per_simd{};

  /// For a cure that costs more than a small edit: it is minor below this share, and does not get
  /// the benefit of any doubt.
  std::optional<double> least_share{};
};

}  // namespace gfxocc::machine
