// The launch under which a kernel is traced, and the shape of its workgroups where none is given.
#pragma once

#include "analysis/kernel_code.hpp"
#include "analysis/memory/lanes/launch.hpp"

namespace gfxocc::machine {

/// What the code object alone says: it has no ids, shape or values yet.
WaveLaunch bare_launch(KernelCode& code);

/// With what the user and the metadata say. Without a shape, it has one dimension.
WaveLaunch given_launch(KernelCode& code);

/// The shape that the code's indices show, if they show one.
std::optional<Shape> infer_shape(KernelCode& code);

/// The usual shapes that the code and the size allow.
std::vector<Shape> plausible_shapes(KernelCode& code);

}  // namespace gfxocc::machine
