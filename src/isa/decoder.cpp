// Decoding is most of the cost of an analysis, and a library repeats the same encodings many times
// over. So each encoding goes through LLVM once, and is afterwards found in a trie of 32-bit words:
// an instruction's first words always settle its length.
#include "isa/decoder.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/TargetParser.h>

#include <deque>
#include <map>

#include "isa/graphics_operands.hpp"
#include "isa/operands.hpp"
#include "isa/registers.hpp"
#include "isa/unsafe_encodings.hpp"
#include "isa/vgpr_banks.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

constexpr std::size_t word_size = 4;
constexpr std::size_t window_size = 32;

/// LLVM crashes on a literal that lies beyond its input, which it first cuts to the target's
/// longest valid instruction. So it gets a padded window, and is told that all of it may be one.
struct WideWindow : llvm::MCAsmInfo {
  WideWindow() { MaxInstLength = window_size; }
};

std::uint32_t word_at(std::string_view code, std::size_t at) {
  return llvm::support::endian::read32le(code.data() + at);
}

/// The name under which LLVM knows the target's instructions; empty if it does not.
std::string_view processor_of(const Target& target) {
  if (target.generation < 8) return {};
  if (target.has(traits::retired)) return "gfx942";
  for (const std::string_view name : {target.name, target.generic_name})
    if (llvm::AMDGPU::parseArchAMDGCN(name) != llvm::AMDGPU::GK_NONE) return name;
  return {};
}

std::string features_of(const Target& target, int wave_size) {
  // Without real-true16, gfx12 drops the half from `v1.h`, or refuses the instruction.
  return formatted("+wavefrontsize{}{}", wave_size, target.generation >= 11 ? ",+real-true16" : "");
}

const llvm::Target& amdgpu(const llvm::Triple& triple) {
  static const llvm::Target* const target = [&] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUDisassembler();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(triple, error);
  }();
  return *target;
}

}  // namespace

struct Decoder::State {
  State(const Target& target, int wave_size)
      : target(target),
        is_wave32(wave_size == 32),
        subtarget(backend.createMCSubtargetInfo(triple, processor_of(target),
                                                features_of(target, wave_size))) {}

  const Target& target;
  bool is_wave32;
  llvm::Triple triple{"amdgcn-amd-amdhsa"};
  const llvm::Target& backend = amdgpu(triple);
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCRegisterInfo> register_info{backend.createMCRegInfo(triple)};
  std::unique_ptr<llvm::MCInstrInfo> opcode_info{backend.createMCInstrInfo()};
  std::unique_ptr<llvm::MCAsmInfo> syntax{backend.createMCAsmInfo(*register_info, triple, {})};
  WideWindow window;
  llvm::MCContext context{triple, &window, register_info.get(), subtarget.get()};
  std::unique_ptr<llvm::MCDisassembler> disassembler{
      backend.createMCDisassembler(*subtarget, context)};
  std::unique_ptr<llvm::MCInstPrinter> printer{
      backend.createMCInstPrinter(triple, 0, *syntax, *opcode_info, *register_info)};
  llvm::raw_null_ostream comments;
  /// Tells the printer the banks.
  std::unique_ptr<llvm::MCInstrAnalysis> mode{backend.createMCInstrAnalysis(opcode_info.get())};
  bool has_banks = subtarget->checkFeatures("+1024-addressable-vgprs");

  llvm::DenseMap<unsigned, Operand> registers;
  llvm::DenseMap<unsigned, std::unique_ptr<Opcode>> opcodes;
  llvm::BumpPtrAllocator operand_lists;
  std::deque<Operation> operations;
  const Opcode no_opcode{.kind = OpcodeClass::undecoded};
  const Operation undecoded{.opcode = &no_opcode};

  /// An operation, or else the number of the node that its further words hang from.
  struct Node {
    const Operation* operation = nullptr;
    std::uint32_t number = 0;
  };
  llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, Node> trie;
  llvm::DenseMap<std::pair<const Operation*, unsigned>, const Operation*> banked;
  llvm::DenseMap<const Operation*, std::string> texts;

  [[nodiscard]] const Operation* recall(std::string_view code) const {
    Node node;
    for (std::size_t at = 0; !node.operation && at + word_size <= code.size(); at += word_size) {
      const auto found = trie.find({node.number, word_at(code, at)});
      if (found == trie.end()) return nullptr;
      node = found->second;
    }
    return node.operation;
  }

  void remember(std::string_view code, const Operation& operation) {
    Node node;
    for (std::size_t at = 0; at < operation.size; at += word_size) {
      const Node fresh{at + word_size == operation.size ? &operation : nullptr, trie.size() + 1};
      node = trie.try_emplace({node.number, word_at(code, at)}, fresh).first->second;
    }
  }

  /// The size in bytes; 0 if `code` starts with no instruction.
  std::size_t disassemble(std::string_view code, llvm::MCInst& instruction) {
    std::array<std::uint8_t, window_size> padded{};
    std::copy_n(code.begin(), std::min(code.size(), padded.size()), padded.begin());
    std::array<std::uint32_t, window_size / word_size> words{};
    for (std::size_t at = 0; at < words.size(); ++at)
      words[at] = llvm::support::endian::read32le(&padded[at * word_size]);
    if (is_unsafe_to_decode(target, words)) return 0;

    std::uint64_t size = 0;
    const auto status =
        disassembler->getInstruction(instruction, size, padded, /*Address=*/0, comments);
    const bool is_valid =
        status != llvm::MCDisassembler::Fail && size <= code.size() && size % word_size == 0 &&
        llvm::all_of(instruction, [](auto& each) { return each.isValid(); }) &&
        !is_unsafe_to_print(opcode_info->getName(instruction.getOpcode()), instruction,
                            std::span(words).first(size / word_size));
    return is_valid ? size : 0;
  }

  Operand describe(llvm::MCRegister id) {
    if (!id.isValid() || id.id() >= register_info->getNumRegs()) return {};
    const auto [entry, is_new] = registers.try_emplace(id.id());
    if (is_new) entry->second = describe_register(*register_info, id);
    return entry->second;
  }

  Operand describe(const llvm::MCOperand& operand, bool is_field = false) {
    if (operand.isReg()) return describe(operand.getReg());
    // A literal that would have fitted inline comes as an expression.
    std::int64_t number = operand.isImm() ? operand.getImm() : 0;
    if (!operand.isImm() && !(operand.isExpr() && operand.getExpr()->evaluateAsAbsolute(number)))
      return {};
    return {.kind = is_field ? Operand::Kind::field : Operand::Kind::constant,
            .number = static_cast<std::int32_t>(number),
            .upper = static_cast<std::int32_t>(number >> 32)};
  }

  /// Descriptors say VCC for both wave sizes.
  Operand describe_implicit(llvm::MCRegister id) {
    Operand operand = describe(id);
    if (is_wave32 && operand.registers.first == vcc_lo) operand.registers.count = 1;
    return operand;
  }

  /// The instruction and its descriptor can disagree on the number of operands, and the
  /// instruction's copy of a tied operand can be absent or wrong.
  Operands operands_of(const llvm::MCInst& instruction) {
    const llvm::MCInstrDesc& descriptor = opcode_info->get(instruction.getOpcode());
    const auto tie_of = [&](unsigned at) {
      return descriptor.getOperandConstraint(at, llvm::MCOI::TIED_TO);
    };
    const auto is_field = [&](unsigned at) {
      return at >= descriptor.getNumOperands() || descriptor.operands()[at].RegClass < 0;
    };
    Operands operands;
    for (unsigned at = 0; at < instruction.getNumOperands(); ++at) {
      const llvm::MCOperand& operand = instruction.getOperand(at);
      const bool is_result = at < descriptor.getNumDefs();
      operands.result_count += is_result ? 1 : 0;
      if (is_result || tie_of(at) < 0 || !operand.isReg())
        operands.list.push_back(describe(operand, !is_result && is_field(at)));
      if (operand.isReg() && is_vccz(*register_info, operand.getReg()))
        operands.implicit_sources.push_back(
            {range_of(vcc_lo, is_wave32 ? 1 : 2), Operand::Kind::registers});
    }
    for (unsigned at = 0; at < descriptor.getNumOperands(); ++at)
      if (const int tie = tie_of(at); tie >= 0 && std::cmp_less(tie, operands.result_count))
        operands.tied.push_back(tie);
    for (const llvm::MCRegister id : descriptor.implicit_defs())
      operands.implicit_results.push_back(describe_implicit(id));
    for (const llvm::MCRegister id : descriptor.implicit_uses())
      operands.implicit_sources.push_back(describe_implicit(id));
    return operands;
  }

  const Opcode& classify(unsigned opcode) {
    std::unique_ptr<Opcode>& known = opcodes[opcode];
    if (known) return *known;
    known = std::make_unique<Opcode>(classify_opcode(opcode_info->getName(opcode)));
    known->writes_scc = llvm::any_of(
        opcode_info->get(opcode).implicit_defs(),
        [&](llvm::MCRegister id) { return std::string_view(register_info->getName(id)) == "SCC"; });
    return *known;
  }

  const Operation& build(std::string_view code, VgprBanks banks) {
    llvm::MCInst instruction;
    const std::size_t size = disassemble(code, instruction);
    if (size == 0) return undecoded;

    const Opcode& opcode = classify(instruction.getOpcode());
    Operands operands = operands_of(instruction);
    for (std::size_t at = 0; at < std::min(size / word_size, operands.words.size()); ++at)
      operands.words[at] = word_at(code, at * word_size);
    operands.last_word = word_at(code, size - word_size);
    put_in_assembler_order(opcode, operands);

    Operation& operation = operations.emplace_back(Operation{.opcode = &opcode});
    operation.size = static_cast<std::uint8_t>(size);
    operation.result_count = operands.result_count;
    operation.operands = operands.list;
    if (opcode.memory) operation.memory = access_of(operation, target.generation);
    correct_graphics_operands(operands, operation, target.generation);
    if (has_banks) move_to_banks(operands, operation, banks);
    for (Operand& each : operands.list) cut_to_file(each.registers, has_banks ? first_agpr : 256);
    const auto kept = llvm::ArrayRef<Operand>(operands.list).copy(operand_lists);
    operation.operands = {kept.data(), kept.size()};
    interpret(std::move(operands), operation);
    return operation;
  }

  std::string print(std::string_view code) {
    llvm::MCInst instruction;
    disassemble(code, instruction);
    std::string text;
    llvm::raw_string_ostream stream(text);
    printer->printInst(&instruction, /*Address=*/0, "", *subtarget, stream);
    return llvm::StringRef(text).trim().str();
  }

  void print_with(VgprBanks banks) {
    std::array<char, word_size> set_vgpr_msb{};
    llvm::support::endian::write32le(set_vgpr_msb.data(), 0xbf860000U | banks);
    llvm::MCInst instruction;
    if (disassemble({set_vgpr_msb.data(), word_size}, instruction) == 0) return;
    mode->updateState(instruction, /*Addr=*/0);
    printer->setMCInstrAnalysis(mode.get());
  }
};

bool Decoder::supports(const Target& target) { return !processor_of(target).empty(); }

std::shared_ptr<Decoder> Decoder::of_this_thread(const Target& target, int wave_size) {
  // Past some tens of megabytes they start afresh. Whoever still uses one keeps it.
  constexpr std::size_t most_kept_operations = 150'000;
  thread_local std::map<std::pair<const Target*, int>, std::shared_ptr<Decoder>> decoders;
  std::size_t kept = 0;
  for (const auto& [key, decoder] : decoders) kept += decoder->state_->operations.size();
  if (kept > most_kept_operations) decoders.clear();
  const std::pair key(&target, wave_size);
  if (!decoders.contains(key)) decoders[key] = std::make_shared<Decoder>(target, wave_size);
  return decoders[key];
}

Decoder::Decoder(const Target& target, int wave_size)
    : state_(std::make_unique<State>(target, wave_size)) {}

Decoder::~Decoder() = default;

const Operation& Decoder::decode(std::string_view code) {
  if (const Operation* known = state_->recall(code)) return *known;
  const Operation& operation = state_->build(code, 0);
  if (&operation != &state_->undecoded) state_->remember(code, operation);
  return operation;
}

const Operation& Decoder::decode(std::string_view code, VgprBanks banks) {
  const Operation& plain = decode(code);
  banks &= plain.bank_bits;
  if (banks == 0) return plain;
  const Operation*& known = state_->banked[{&plain, banks}];
  if (known == nullptr) known = &state_->build(code, banks);
  return *known;
}

std::string Decoder::text(std::string_view code, VgprBanks banks) {
  const Operation& operation = decode(code, banks);
  if (&operation == &state_->undecoded) return formatted(".long {:#010x}", word_at(code, 0));
  if (!state_->has_banks) {
    std::string& known = state_->texts[&operation];
    return known.empty() ? known = state_->print(code) : known;
  }
  state_->print_with(banks);
  return state_->print(code);
}

bool Decoder::has_vgpr_banks() const { return state_->has_banks; }

bool Decoder::packs_work_item_ids() const {
  return state_->subtarget->checkFeatures("+packed-tid");
}

}  // namespace gfxocc::machine
