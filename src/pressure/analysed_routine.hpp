// The liveness of the functions of one code object, each worked out when it is first needed.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>

#include "gfxocc/unit.hpp"
#include "pressure/liveness.hpp"

namespace gfxocc::pressure {

/// Why a count may be off.
enum class Doubt : std::uint8_t {
  call,
  unknown_call,
  unknown_jump,
  indexed,
  undecoded,
  vgpr_banks
};

struct AnalysedRoutine {
  Routine routine;
  FlowGraph graph;
  std::optional<Liveness> liveness;
  std::deque<Operation> adjusted;  ///< Operations that depend on where they stand, such as calls.
  std::map<std::size_t, const AnalysedRoutine*> callees;  ///< By the instruction that calls.
  std::vector<Registers> live;                            ///< By instruction.

  // All of these include what it calls.
  std::set<Doubt> doubts;
  RegisterSet written;
  RegisterSet fullest;  ///< The vector registers at their peak, and the scalar ones at theirs.
  std::size_t peak_at = 0;

  RegisterSet named;  ///< By its own instructions.

  /// The registers that are counted at an instruction because it writes them.
  [[nodiscard]] RegisterSet results_at(std::size_t instruction) const;

  [[nodiscard]] const AnalysedRoutine* callee_at_peak() const {
    const auto call = callees.find(peak_at);
    return call == callees.end() ? nullptr : call->second;
  }
};

class RoutineAnalyser {
 public:
  RoutineAnalyser(const Image& image, const Unit& unit);

  /// The kernel must have an instruction.
  std::unique_ptr<AnalysedRoutine> analyse_kernel(const Function& kernel);

  Decoder& decoder() { return decoder_; }

 private:
  std::unique_ptr<AnalysedRoutine> analyse(const Function& function, const RegisterSet& at_entry,
                                           int call_depth);
  const AnalysedRoutine* callee_at(std::optional<Address> address, int call_depth);
  void adjust_operations(AnalysedRoutine& analysed, const Block& block, int call_depth);
  void count(AnalysedRoutine& analysed) const;

  const Image& image_;
  Unit unit_;
  Decoder decoder_;
  /// Null while a function is being analysed, which makes a recursive call an unknown one.
  std::map<Address, std::unique_ptr<AnalysedRoutine>> callees_;
};

}  // namespace gfxocc::pressure
