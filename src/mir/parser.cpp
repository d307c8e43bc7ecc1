#include "mir/parser.hpp"

#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/CodeGen/MIRYamlMapping.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/TargetParser.h>

#include "mir/function.hpp"
#include "mir/text.hpp"
#include "support/input_error.hpp"
#include "support/numbers.hpp"

namespace gfxocc::machine {
namespace {

constexpr llvm::StringRef size_attribute = "amdgpu-flat-work-group-size";

void keep_first_error(const llvm::DiagnosticInfo* info, void* message) {
  std::string& kept = *static_cast<std::string*>(message);
  const auto* parsing = llvm::dyn_cast<llvm::DiagnosticInfoMIRParser>(info);
  if (parsing == nullptr || info->getSeverity() != llvm::DS_Error || !kept.empty()) return;
  const llvm::SMDiagnostic& diagnostic = parsing->getDiagnostic();
  if (diagnostic.getLineNo() > 0) kept = formatted("line {}: ", diagnostic.getLineNo());
  kept += diagnostic.getMessage();
}

[[noreturn]] void refuse(const std::string& error) {
  fail("LLVM 22 cannot parse this MIR{}{}; write it again with llc-22", error.empty() ? "" : ": ",
       error);
}

std::unique_ptr<llvm::TargetMachine> machine_for(const llvm::Module& module) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  llvm::Triple triple = module.getTargetTriple();
  if (triple.empty()) triple = llvm::Triple("amdgcn-amd-amdhsa");
  if (!triple.isAMDGCN()) fail("it is MIR for {}, not for an AMD GPU", triple.str());
  std::string error;
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createTargetMachine(triple, "", "", {}, std::nullopt));
}

std::string_view processor_of(const llvm::Function& function) {
  return function.getFnAttribute("target-cpu").getValueAsString();
}

const Target& require_target(std::string_view processor, std::string_view function) {
  if (processor.empty())
    fail("the MIR does not name the target of '{}'; give it with -t, such as -t gfx942", function);
  const Target* target = find_target(processor);
  if (target == nullptr || llvm::AMDGPU::parseArchAMDGCN(processor) == llvm::AMDGPU::GK_NONE)
    fail("it is MIR for {}, which LLVM 22 does not know", processor);
  return *target;
}

/// One past the highest register of a file that the allocator may use. The target works this out
/// from the function's attributes, and reserves the rest.
int allocatable(const llvm::MachineFunction& function, llvm::StringRef register_class) {
  const llvm::MachineRegisterInfo& registers = function.getRegInfo();
  const llvm::TargetRegisterInfo& target = *registers.getTargetRegisterInfo();
  int limit = 0;
  for (const llvm::TargetRegisterClass* each : target.regclasses())
    if (target.getRegClassName(each) == register_class)
      for (const auto [index, id] : llvm::enumerate(*each))
        if (!registers.isReserved(id)) limit = static_cast<int>(index) + 1;
  return limit;
}

/// The target's part of a function is private, but it can be printed.
ByteCount lds_bytes_of(const llvm::MachineFunction& function) {
  std::unique_ptr<llvm::yaml::MachineFunctionInfo> info(
      function.getTarget().convertFuncInfoToYAML(function));
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::yaml::Output output(stream);
  output << info;
  llvm::StringRef rest = llvm::StringRef(text).split("ldsSize:").second.ltrim();
  ByteCount bytes = 0;
  return rest.consumeInteger(10, bytes) ? 0 : bytes;
}

/// It writes registers, and none of them is virtual.
bool is_allocated(const llvm::MachineFunction& function) {
  const auto writes = [](const llvm::MachineInstr& each) { return each.getNumExplicitDefs() > 0; };
  return function.getRegInfo().getNumVirtRegs() == 0 &&
         llvm::any_of(function, [&](const auto& block) { return llvm::any_of(block, writes); });
}

MirSettings settings_of(const llvm::MachineFunction& function, const Target& target,
                        bool declares_size) {
  const llvm::Function& source = function.getFunction();
  const llvm::TargetSubtargetInfo& subtarget = function.getSubtarget();
  MirSettings settings{
      .wave_size = subtarget.checkFeatures("+wavefrontsize64") ? 64 : default_wave_size(target),
      .cu_mode = target.generation >= 10 && subtarget.checkFeatures("+cumode"),
      .lds_bytes = lds_bytes_of(function),
      .vgpr_limit = allocatable(function, "VGPR_32"),
      .agpr_limit = allocatable(function, "AGPR_32"),
      .is_allocated = is_allocated(function)};
  // gfx908 keeps one VGPR back for copies between AGPRs, which the kernel is still allocated.
  if (target.architecture->agprs == AgprFile::separate)
    settings.vgpr_limit = std::max(settings.vgpr_limit, settings.agpr_limit);
  if (declares_size)
    settings.workgroup_size =
        parse_range(source.getFnAttribute(size_attribute).getValueAsString(), ",")
            .value_or(Range());
  for (const llvm::MachineBasicBlock& block : function)
    settings.has_calls |= llvm::any_of(block, [](const auto& each) { return each.isCall(); });
  return settings;
}

void require_register_classes(const llvm::MachineFunction& function) {
  const llvm::MachineRegisterInfo& registers = function.getRegInfo();
  for (unsigned index = 0; index < registers.getNumVirtRegs(); ++index)
    if (const auto id = llvm::Register::index2VirtReg(index);
        !registers.reg_nodbg_empty(id) && registers.getRegClassOrNull(id) == nullptr)
      fail(
          "the registers of '{}' have no classes yet; write the MIR with "
          "-stop-after=machine-scheduler",
          function.getName().str());
}

}  // namespace

MirModule measure_mir(const MirRequest& request) {
  const std::string text = mend_mir(request.text);
  std::string error;
  llvm::LLVMContext context;
  context.setDiagnosticHandlerCallBack(keep_first_error, &error);
  // Functions get what they need and do not declare, before the parser derives limits from it.
  llvm::DenseSet<const llvm::Function*> without_size;
  const auto add_defaults = [&](llvm::Function& function) {
    if (processor_of(function).empty()) function.addFnAttr("target-cpu", request.processor);
    if (function.hasFnAttribute(size_attribute)) return;
    function.addFnAttr(size_attribute, formatted("1,{}", assumed_workgroup_size));
    without_size.insert(&function);
  };
  const auto parser =
      llvm::createMIRParser(llvm::MemoryBuffer::getMemBuffer(text), context, add_defaults);
  const std::unique_ptr<llvm::Module> module = parser ? parser->parseIRModule() : nullptr;
  if (!module) refuse(error);
  const auto machine = machine_for(*module);
  module->setDataLayout(machine->createDataLayout());
  for (llvm::Function& function : *module) add_defaults(function);

  const auto lines = instruction_lines(text);
  llvm::MachineModuleInfo machine_code(machine.get());
  // Without a target, most instructions would be refused with a misleading message.
  for (const auto& [name, numbers] : lines) {
    const llvm::Function* function = module->getFunction(name);
    require_target(function ? processor_of(*function) : request.processor, name);
  }
  if (parser->parseMachineFunctions(*module, machine_code)) refuse(error);

  MirModule result;
  SourceFiles files;
  files.add({std::string(request.file)});
  for (const llvm::Function& source : *module) {
    llvm::MachineFunction* function = machine_code.getMachineFunction(source);
    if (function == nullptr || function->empty()) continue;
    require_register_classes(*function);
    const std::string name = source.getName().str();
    const Target& target = require_target(processor_of(source), name);
    MirFunction& measured = result.functions.emplace_back(
        MirFunction{name, std::string(target.name),
                    settings_of(*function, target, !without_size.contains(&source))});
    MirListing listing{.wants_text = request.wants_text};
    if (const auto own = lines.find(name); own != lines.end()) listing.lines = own->second;
    measure_function(*function, make_unit(target), listing, files, measured);
  }
  if (result.functions.empty())
    fail(
        "the MIR has no function with a body, only IR or empty functions; write it with llc-22 "
        "-stop-after=machine-scheduler");
  result.files = files.paths();
  return result;
}

}  // namespace gfxocc::machine
