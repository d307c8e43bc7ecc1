#include "mir/function.hpp"

#include <llvm/CodeGen/MachineDominators.h>
#include <llvm/CodeGen/MachinePassManager.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/PassInstrumentation.h>

#include "mir/live_lanes.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

/// Source lines if the function has them, and else the lines of the MIR file.
class Positions {
 public:
  Positions(const llvm::MachineFunction& function, const MirListing& listing, SourceFiles& files)
      : files_(files) {
    std::vector<const llvm::MachineInstr*> instructions;
    for (const llvm::MachineBasicBlock& block : function) {
      for (const llvm::MachineInstr& instruction : block.instrs()) {
        if (instruction.getDebugLoc()) return;
        instructions.push_back(&instruction);
      }
    }
    if (instructions.size() != listing.lines.size()) return;
    for (const auto [instruction, line] : llvm::zip(instructions, listing.lines))
      own_lines_[instruction] = line;
  }

  Position of(const llvm::DIFile* file, unsigned line) {
    if (file == nullptr || line == 0) return {};
    const auto [entry, is_new] = numbers_.try_emplace(file);
    if (is_new) {
      const auto checksum = file->getChecksum();
      entry->second = files_.add({file->getFilename().str(), file->getDirectory().str(),
                                  checksum ? checksum->Value.str() : ""});
    }
    return {entry->second, line};
  }

  Position of(const llvm::MachineInstr& instruction) {
    if (const llvm::DILocation* location = instruction.getDebugLoc())
      return of(location->getFile(), location->getLine());
    return {0, own_lines_.lookup(&instruction)};
  }

  std::vector<Scope> scopes_of(const llvm::MachineInstr& instruction) {
    std::vector<Scope> scopes;
    for (const llvm::DILocation* at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
      scopes.push_back({at->getSubprogramLinkageName().str(), of(at->getFile(), at->getLine())});
    if (scopes.empty()) scopes.push_back({{}, of(instruction)});
    scopes.back().function = instruction.getMF()->getName();
    return scopes;
  }

 private:
  SourceFiles& files_;
  llvm::DenseMap<const llvm::DIFile*, std::uint32_t> numbers_;
  llvm::DenseMap<const llvm::MachineInstr*, std::uint32_t> own_lines_;
};

Registers registers_of(const Tally& tally, const Unit& unit, int vgpr_limit) {
  Registers live{.vgprs = tally.registers[vgpr],
                 .agprs = tally.registers[agpr],
                 .avgprs = tally.registers[avgpr],
                 .sgprs = tally.registers[sgpr]};
  live.total_vgprs = split_avgprs(live, unit, vgpr_limit).total_vgprs;
  return live;
}

std::vector<std::string> texts_of(const std::vector<const llvm::MachineInstr*>& instructions,
                                  const llvm::Function& function) {
  llvm::ModuleSlotTracker slots(function.getParent());
  slots.incorporateFunction(function);
  std::vector<std::string> texts;
  for (const llvm::MachineInstr* instruction : instructions) {
    llvm::raw_string_ostream stream(texts.emplace_back());
    instruction->print(stream, slots, /*IsStandalone=*/true, /*SkipOpers=*/false,
                       /*SkipDebugLoc=*/true, /*AddNewLine=*/false);
  }
  return texts;
}

}  // namespace

void measure_function(llvm::MachineFunction& function, const Unit& unit, const MirListing& listing,
                      SourceFiles& files, MirFunction& result) {
  llvm::MachineFunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::SlotIndexesAnalysis(); });
  analyses.registerPass([] { return llvm::MachineDominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::MachineLoopAnalysis(); });
  analyses.registerPass([] { return llvm::LiveIntervalsAnalysis(); });
  const auto& intervals = analyses.getResult<llvm::LiveIntervalsAnalysis>(function);
  const auto& loops = analyses.getResult<llvm::MachineLoopAnalysis>(function);

  Positions positions(function, listing, files);
  if (const llvm::DISubprogram* declared = function.getFunction().getSubprogram())
    result.settings.definition = positions.of(declared->getFile(), declared->getLine());

  LiveLanes lanes(function, intervals);
  std::vector<const llvm::MachineInstr*> instructions;
  llvm::DenseMap<const llvm::MachineInstr*, std::size_t> point_of;
  for (const llvm::MachineBasicBlock& block : function) {
    const Tally live_in = lanes.at(intervals.getMBBStartIdx(&block));
    Tally peak = live_in;
    for (const llvm::MachineInstr& instruction : block) {
      if (instruction.isDebugOrPseudoInstr()) continue;
      const Tally tally = lanes.at(instruction);
      peak.raise_to(tally);
      point_of[&instruction] = instructions.size();
      result.live.push_back(registers_of(tally, unit, result.settings.vgpr_limit));
      result.points.push_back({instructions.size(), positions.of(instruction),
                               static_cast<std::uint32_t>(block.getNumber()),
                               static_cast<int>(loops.getLoopDepth(&block))});
      instructions.push_back(&instruction);
    }
    result.blocks.push_back({formatted("bb.{}", block.getNumber()), live_in, peak});
  }
  if (instructions.empty()) return;

  const std::size_t peak =
      std::ranges::max_element(result.live, {}, &Registers::total_vgprs) - result.live.begin();
  result.scopes = positions.scopes_of(*instructions[inherit_lines(result.points)[peak]]);
  for (const auto [writer, registers] : lanes.values_at(*instructions[peak], loops))
    result.values.push_back(
        {writer != nullptr ? std::optional(point_of.lookup(writer)) : std::nullopt, registers});
  if (listing.wants_text) result.texts = texts_of(instructions, function.getFunction());
}

}  // namespace gfxocc::machine
