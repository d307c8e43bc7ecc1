// The instructions with which a wave synchronises with other workgroups and with the host.
#pragma once

#include "gfxocc/target.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {

bool is_compare_and_swap(const Operation& operation);

/// Whether the target has one instruction for an atomic `add` or `min_or_max` of floats or doubles.
bool has_float_atomic(const Target& target, FloatStep step, bool is_double, bool is_in_lds);

/// Whether compilers avoid its atomic addition of floats in global memory unless they are told that
/// denormals do not matter.
bool float_atomic_flushes_denormals(const Target& target);

enum class CacheAction : std::uint8_t { none, writes_back, invalidates };

/// What a fence does to the L2 cache, which many workgroups share.
struct L2Fence {
  CacheAction action = CacheAction::none;
  bool is_system_wide = false;  ///< It orders for the host and for other GPUs too.
};

L2Fence l2_fence_of(const Operation& operation, const Target& target);

/// Whether a load from global memory is volatile or atomic, so that it must stay where it is.
bool is_ordered_load(const Operation& operation, const Target& target);

/// Whether it is the interrupt with which a wave asks the host for a service, such as printing.
bool interrupts_host(const Operation& operation);

}  // namespace gfxocc::machine
