#pragma once

#include "pressure/flow_graph.hpp"

namespace gfxocc::pressure {

/// Marks the paths through each if-else that nothing can take.
void mark_else_arms(const Routine& routine, FlowGraph& graph);

}  // namespace gfxocc::pressure
