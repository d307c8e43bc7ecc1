#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/target.hpp"
#include "isa/operation.hpp"

namespace gfxocc::machine {

/// LLVM's disassembler for one target and wave size. It serves one thread at a time.
class Decoder {
 public:
  /// Whether the linked LLVM can read this target's code.
  static bool supports(const Target& target);

  /// One that has the instructions of earlier code objects at hand. Nobody else gets it until it is
  /// let go.
  static std::shared_ptr<Decoder> borrow(const Target& target, int wave_size);

  Decoder(const Target& target, int wave_size);
  ~Decoder();

  /// The instruction at the start of `code`, which has at least four bytes. The result lives as
  /// long as the decoder. Four bytes that are no instruction are of the class `undecoded`.
  const Operation& decode(std::string_view code);

  /// The same with the VGPRs that it reaches under `s_set_vgpr_msb`.
  const Operation& decode(std::string_view code, VgprBanks banks);

  /// All its instructions, one after the other.
  std::vector<const Operation*> decode_all(std::string_view code);

  /// With banks, a VGPR above v255 is printed as `v1 /*v257*/`.
  std::string text(std::string_view code, VgprBanks banks = 0);

  [[nodiscard]] bool has_vgpr_banks() const;

  /// Whether all three work-item IDs arrive in v0.
  [[nodiscard]] bool packs_work_item_ids() const;

 private:
  class Pool;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gfxocc::machine
