#include "pressure/measure.hpp"

#include <llvm/ADT/STLExtras.h>

#include "pressure/machine_code.hpp"
#include "pressure/spills.hpp"
#include "pressure/summary.hpp"
#include "support/format.hpp"

namespace gfxocc::pressure {
namespace {

class Measurer {
 public:
  Measurer(const Bytes& elf, const PressureOptions& options)
      : elf_(elf), options_(options), files_(options.source_dirs) {}

  void measure(Kernel& kernel) {
    if (elf_.size() == 0)
      return give_up(kernel, "this input has no machine code; pass the object or the assembly");
    if (kernel.compiled_for == nullptr) return give_up(kernel, "the target is unknown");
    if (!Decoder::supports(*kernel.compiled_for))
      return give_up(kernel, formatted("LLVM 22 has no disassembler for {}", kernel.target.view()));

    const bool wants_spills = options_.depth == PressureDepth::spills && may_spill(kernel);
    if (!wants_peaks() && !wants_spills && !options_.locate_kernels) return;
    if (!code_) code_.emplace(elf_, files_);
    const Function* function = code_->code_of(kernel);
    if (function == nullptr) return give_up(kernel, "the code object has no code by this name");

    Profile profile;
    if (wants_peaks()) profile = code_->profile_pressure(kernel, *function, options_.depth);
    if (wants_spills) profile = code_->profile_spills(kernel, *function);
    llvm::append_range(kernel.input_notes, profile.notes);
    Pressure pressure = summarise(std::move(profile), kernel, files_, options_);
    if (options_.locate_kernels)
      pressure.definition = files_.location_of(code_->definition_of(*function));
    if (pressure.at && pressure.lines.empty())
      kernel.input_notes.push_back(
          {"pressure_no_lines",
           "For source lines instead of addresses, build with -gline-tables-only; a full -g can "
           "change the register allocation."});
    if (pressure.at || pressure.definition.file || !pressure.spills.empty())
      kernel.pressure = std::make_shared<const Pressure>(std::move(pressure));
  }

 private:
  [[nodiscard]] bool wants_peaks() const { return options_.depth >= PressureDepth::peaks; }

  void give_up(Kernel& kernel, std::string_view reason) const {
    if (wants_peaks())
      kernel.input_notes.push_back(
          {"pressure_unknown", formatted("Register pressure is unknown: {}.", reason)});
  }

  const Bytes& elf_;
  const PressureOptions& options_;
  SourceFiles files_;
  std::optional<MachineCode> code_;  ///< Opened for the first kernel that needs it.
};

}  // namespace

void measure_machine_code(const Bytes& elf, std::span<Kernel> kernels,
                          const PressureOptions& options) {
  if (options.depth == PressureDepth::none && !options.locate_kernels) return;
  Measurer measurer(elf, options);
  for (Kernel& kernel : kernels) measurer.measure(kernel);
}

}  // namespace gfxocc::pressure
