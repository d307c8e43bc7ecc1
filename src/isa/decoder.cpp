// Decoding is most of the cost of an analysis, and a library repeats the same encodings many times
// over. So each encoding goes through LLVM once, and is afterwards found by its bytes. No encoding
// is the start of another.
#include "isa/decoder.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>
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
#include <list>
#include <mutex>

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

/// LLVM's map keeps the two highest numbers for itself. No instruction has a first word that high,
/// so those get a key that none has either.
std::uint64_t two_words_at(std::string_view code) {
  return std::min(std::uint64_t{word_at(code, 0)} << 32 | word_at(code, word_size), UINT64_MAX - 2);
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

  // By their bytes. Nearly all have one word or two.
  llvm::DenseMap<std::uint64_t, const Operation*> one_word;
  llvm::DenseMap<std::uint64_t, const Operation*> two_words;
  llvm::StringMap<const Operation*> more_words;
  std::size_t longest = 0;
  llvm::DenseMap<std::pair<const Operation*, unsigned>, const Operation*> banked;
  llvm::DenseMap<const Operation*, std::string> texts;

  [[nodiscard]] const Operation* recall(std::string_view code) const {
    if (const Operation* found = one_word.lookup(word_at(code, 0))) return found;
    if (code.size() < 2 * word_size) return nullptr;
    if (const Operation* found = two_words.lookup(two_words_at(code))) return found;
    for (std::size_t size = 3 * word_size; size <= std::min(code.size(), longest);
         size += word_size)
      if (const Operation* found = more_words.lookup(code.substr(0, size))) return found;
    return nullptr;
  }

  void remember(std::string_view code, const Operation& operation) {
    longest = std::max<std::size_t>(longest, operation.size);
    if (operation.size == word_size)
      one_word[word_at(code, 0)] = &operation;
    else if (operation.size == 2 * word_size)
      two_words[two_words_at(code)] = &operation;
    else
      more_words[code.substr(0, operation.size)] = &operation;
  }

  /// The size in bytes; 0 if `code` starts with no instruction.
  std::size_t disassemble(std::string_view code, llvm::MCInst& instruction) {
    std::array<std::uint8_t, window_size> padded{};
    std::copy_n(code.begin(), std::min(code.size(), padded.size()), padded.begin());
    std::array<std::uint32_t, window_size / word_size> words{};
    for (std::size_t at = 0; at < words.size(); ++at)
      words[at] = llvm::support::endian::read32le(&padded[at * word_size]);
    if (is_unsafe_to_decode(target, words)) return 0;
    const std::uint32_t shown = safe_second_word(target, words[0], words[1]);
    llvm::support::endian::write32le(&padded[word_size], shown);

    std::uint64_t size = 0;
    const auto status =
        disassembler->getInstruction(instruction, size, padded, /*Address=*/0, comments);
    for (llvm::MCOperand& each : instruction)
      if (shown != words[1] && each.isImm() && each.getImm() == shown) each.setImm(words[1]);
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

/// The decoders that nobody uses, the most recently used first.
class Decoder::Pool {
 public:
  std::unique_ptr<Decoder> take(const Target& target, int wave_size) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(idle_, [&](const auto& each) {
      return &each->state_->target == &target && each->state_->is_wave32 == (wave_size == 32);
    });
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Decoder> decoder = std::move(*found);
    idle_.erase(found);
    return decoder;
  }

  void give_back(std::unique_ptr<Decoder> decoder) {
    const std::scoped_lock lock(mutex_);
    idle_.push_front(std::move(decoder));
    std::size_t operations = 0;
    for (const auto& each : idle_) operations += each->state_->operations.size();
    while (operations > most_kept_operations) {
      const auto largest = std::ranges::max_element(
          idle_, {}, [](const auto& each) { return each->state_->operations.size(); });
      operations -= (*largest)->state_->operations.size();
      idle_.erase(largest);
    }
  }

 private:
  static constexpr std::size_t most_kept_operations = 300'000;  // They take about 80 MiB.

  std::mutex mutex_;
  std::list<std::unique_ptr<Decoder>> idle_;
};

std::shared_ptr<Decoder> Decoder::borrow(const Target& target, int wave_size) {
  static Pool& pool = *new Pool;  // To free it at the end would only take time.
  std::unique_ptr<Decoder> decoder = pool.take(target, wave_size);
  if (!decoder) decoder = std::make_unique<Decoder>(target, wave_size);
  return {decoder.release(), [](Decoder* used) { pool.give_back(std::unique_ptr<Decoder>(used)); }};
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

// This loop reads no operation that it finds, so the processor can look for several at once.
std::vector<const Operation*> Decoder::decode_all(std::string_view code) {
  std::vector<const Operation*> all;
  all.reserve(code.size() / word_size);
  while (code.size() >= word_size) {
    const bool is_likely_long = word_at(code, 0) >> 30 == 3 && code.size() >= 2 * word_size;
    const Operation* found = is_likely_long ? state_->two_words.lookup(two_words_at(code))
                                            : state_->one_word.lookup(word_at(code, 0));
    std::size_t size = is_likely_long ? 2 * word_size : word_size;
    if (found == nullptr) {
      found = &decode(code);
      size = found->size;
    }
    all.push_back(found);
    code.remove_prefix(size);
  }
  return all;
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
