#pragma once

#include <cstdint>

#include "flow/budgets.hpp"
#include "gfxocc/memory.hpp"

namespace gfxocc::machine {

/// Thrown where a wave cannot be followed to its end. Then nothing that was seen is complete.
struct Abandoned {
  Uncertainty why;
};

/// The work that one wave may take. A step is an instruction, a value of all lanes, or a node of a
/// mask, so this bounds memory too.
class StepBudget {
 public:
  void spend(std::int64_t count) {
    spent_ += count;
    if (spent_ > budget::wave_steps) throw Abandoned{Uncertainty::budget};
  }
  [[nodiscard]] bool allows_trips() const { return spent_ < budget::steps_for_trips; }

 private:
  std::int64_t spent_ = 0;
};

}  // namespace gfxocc::machine
