#include "analysis/pressure/line_profiles.hpp"

#include <llvm/Support/DJB.h>

#include "analysis/spills/moves.hpp"

namespace gfxocc::machine {

std::vector<LineProfile> profile_lines(KernelCode& code) {
  const DecodedFunction& function = code.function();
  std::map<Position, LineProfile> profiles;
  for (const std::size_t at : code.lines().instructions()) {
    const Position position = code.point_at(at).position;
    if (!position) continue;
    auto& opcodes = profiles[position].opcodes;
    const Operation& operation = *function.instructions[at].operation;
    if (code.lines().inherits_its_line(at) ||
        code.ask<find_spill_moves>(the_kernel).move_at(at) != nullptr ||
        operation.unit() == ExecutionUnit::wait || operation.unit() == ExecutionUnit::nop)
      continue;
    // Modulo 32, this hash would only add up the letters.
    std::uint16_t& count =
        opcodes.at(llvm::djbHash(operation.opcode->family) % (opcodes.size() - 1));
    if (count < UINT16_MAX) ++count;
  }
  std::vector<LineProfile> list;
  list.reserve(profiles.size());
  for (const auto& [position, profile] : profiles)
    list.push_back({code.context.files.location_of(position), profile.opcodes});
  return list;
}

}  // namespace gfxocc::machine
