#include "analysis/cycles/hot_code.hpp"

#include <llvm/ADT/STLExtras.h>

#include "flow/budgets.hpp"

namespace gfxocc::machine {

std::vector<Trip> find_trips(KernelCode& code) {
  const std::vector<RegionWeight>& regions = code.ask<weigh_regions>();
  double work = 0;
  for (const RegionWeight& each : regions) work += each.work;

  std::vector<Trip> trips;
  std::size_t steps = 0;
  for (const RegionWeight& each : regions) {
    steps += each.steps;
    if (steps > budget::path_steps && !trips.empty()) break;
    Path path = path_through(code, each.region);
    Waits waits = tie_waits(code, path);
    trips.push_back(
        {std::move(path), std::move(waits), each.runs, work > 0 ? each.work / work : 1});
  }
  return trips;
}

std::vector<PathStep> hot_instructions(KernelCode& code) {
  constexpr double hot_share = 0.2;
  std::vector<PathStep> all;
  double work = 0;
  double work_once = 0;
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const DecodedFunction& function = code.function(index);
    for (const auto& [block, runs] : llvm::zip(function.graph.blocks, code.weights(index).runs)) {
      const double own = runs * static_cast<double>(block.end - block.first);
      work += own;
      work_once += runs <= 1 ? own : 0;
      for (std::size_t at = block.first; runs > 0 && at < block.end; ++at)
        all.push_back({&function.instructions[at], index, at});
    }
  }
  if (work_once < hot_share * work)
    std::erase_if(all, [&](const PathStep& each) { return runs_of(code, each) <= 1; });
  return all;
}

double runs_of(KernelCode& code, const PathStep& step) {
  return code.weights(step.function).runs[code.function(step.function).graph.block_of(step.index)];
}

std::optional<PathStep> instruction_at(KernelCode& code, std::uint64_t address) {
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const DecodedFunction& function = code.function(index);
    const Address start = function.symbol->address;
    if (const auto at = function.index_of(start - code.context.object.printed(start) + address))
      return PathStep{&function.instructions[*at], index, *at};
  }
  return std::nullopt;
}

}  // namespace gfxocc::machine
