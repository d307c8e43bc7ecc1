#include "analysis/spills/spills.hpp"

#include <map>
#include <tuple>

#include "analysis/spills/moves.hpp"

namespace gfxocc::machine {
namespace {

/// Gathers a function's instructions into one `Spill` or `PrivateAccess` for each kind, line and
/// loop depth. Without lines, each basic block stands for one.
template <class Group>
class Groups {
 public:
  Groups(KernelCode& code, FunctionIndex function, std::vector<Group>& list)
      : code_(code), function_(function), list_(list) {}

  Group& add(std::size_t instruction, bool is_store, SpillKind kind = SpillKind::scratch) {
    const ProgramPoint& point = code_.point_at(instruction, function_);
    const auto [entry, is_new] = places_.try_emplace(
        {kind, point.loop_depth, point.position, point.position ? 0 : point.block}, list_.size());
    if (is_new)
      list_.push_back(
          {.location = code_.context.files.location_of(point.position),
           .addresses = {point.address},
           .loop_depth = code_.calls().functions[function_].loop_depth + point.loop_depth,
           .callee = code_.callee_name(function_),
           .runs = 0});
    Group& group = list_[entry->second];
    group.addresses.last = point.address;
    group.runs = std::max(group.runs, code_.weights(function_).runs[point.block]);
    ++(is_store ? group.stores : group.loads);
    return group;
  }

 private:
  KernelCode& code_;
  FunctionIndex function_;
  std::vector<Group>& list_;
  std::map<std::tuple<SpillKind, int, Position, std::uint32_t>, std::size_t> places_;
};

}  // namespace

SpillCode list_spills(KernelCode& code) {
  SpillCode result{.is_complete = !code.calls().hides_code};
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const SpillMoves& found = code.ask<find_spill_moves>(index);
    Groups spills(code, index, result.spills);
    for (const SpillMove& move : found.moves)
      spills.add(move.instruction, move.is_store, move.kind).kind = move.kind;
    Groups accesses(code, index, result.private_scratch);
    for (const std::size_t at : found.private_accesses)
      accesses.add(
          at, code.function(index).instructions[at].operation->memory->kind == AccessKind::store);
    if (index == the_kernel)
      result.private_accesses = static_cast<int>(found.private_accesses.size());
  }
  std::ranges::sort(result.spills, {}, [](const Spill& spill) {
    return std::tuple(-spill.loop_depth, spill.kind, -spill.stores - spill.loads,
                      spill.addresses.first, spill.callee.view());
  });
  std::ranges::sort(result.private_scratch, {}, [](const PrivateAccess& access) {
    return std::tuple(-access.loop_depth, -access.stores - access.loads, access.addresses.first,
                      access.callee.view());
  });
  return result;
}

}  // namespace gfxocc::machine
