// LLVM's code generator, run as `llc` runs it: at -O2, with no passes over the IR before.
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "read/listings/assembler.hpp"
#include "read/triton.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

std::unique_ptr<llvm::Module> parse(std::string_view text, llvm::LLVMContext& context) {
  llvm::SMDiagnostic diagnostic;
  std::unique_ptr<llvm::Module> module = llvm::parseIR({text, ""}, diagnostic, context);
  if (!module)
    fail(
        "LLVM {} cannot read it ({}{}); IR from a newer compiler must be passed as that compiler's "
        "assembly",
        LLVM_VERSION_MAJOR,
        diagnostic.getLineNo() > 0 ? formatted("line {}: ", diagnostic.getLineNo()) : "",
        diagnostic.getMessage().str());
  const llvm::Triple& triple = module->getTargetTriple();
  if (!triple.empty() && !triple.isAMDGCN() && !triple.getArchName().starts_with("amdgpu"))
    fail(
        "it is LLVM IR for {}, not for an AMD GPU; build with --offload-arch=gfxNNN "
        "--offload-device-only",
        triple.str());
  if (!triple.isAMDGCN() || triple.getOS() == llvm::Triple::UnknownOS)
    module->setTargetTriple(llvm::Triple("amdgcn-amd-amdhsa"));

  std::string problems;
  llvm::raw_string_ostream out(problems);
  if (llvm::verifyModule(*module, &out))
    fail("the IR is not valid: {}", lines_of(problems).front());
  return module;
}

const llvm::Function* first_with_target(const llvm::Module& module) {
  for (const llvm::Function& function : module)
    if (!function.isDeclaration() && function.hasFnAttribute("target-cpu")) return &function;
  return nullptr;
}

/// Of a function's features, those that are the user's choice and not the old chip's abilities.
std::string chosen_features(const llvm::Function& function, const Target& target) {
  std::vector<llvm::StringRef> kept;
  for (const llvm::StringRef feature :
       llvm::split(function.getFnAttribute("target-features").getValueAsString(), ','))
    if (feature == "+cumode" || (feature == "+wavefrontsize64" && offers_wave_size(target, 64)) ||
        (feature == "+wavefrontsize32" && offers_wave_size(target, 32)))
      kept.push_back(feature);
  return llvm::join(kept, ",");
}

void retarget(llvm::Module& module, const Target& target) {
  for (llvm::Function& function : module) {
    const Target* old = find_target(function.getFnAttribute("target-cpu").getValueAsString());
    const bool had_choices = old != nullptr && old->architecture->modes == Modes::cu_or_wgp;
    function.addFnAttr("target-features", had_choices ? chosen_features(function, target) : "");
    function.removeFnAttr("target-cpu");
  }
}

void request_waves(llvm::Module& module, const std::string& waves) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) function.addFnAttr("amdgpu-waves-per-eu", waves);
}

/// Too much LDS or stack does not keep LLVM from writing the listing, whose counts then show that
/// the kernel cannot launch.
bool is_about_launch(const llvm::DiagnosticInfo& diagnostic) {
  const auto* limit = llvm::dyn_cast<llvm::DiagnosticInfoResourceLimit>(&diagnostic);
  return limit != nullptr && (limit->getKind() == llvm::DK_StackSize ||
                              llvm::StringRef(limit->getResourceName()) == "local memory");
}

void keep_first_error(const llvm::DiagnosticInfo* diagnostic, void* first) {
  auto& message = *static_cast<std::string*>(first);
  if (!message.empty() || diagnostic->getSeverity() != llvm::DS_Error ||
      is_about_launch(*diagnostic))
    return;
  llvm::raw_string_ostream out(message);
  llvm::DiagnosticPrinterRawOStream printer(out);
  diagnostic->print(printer);
  llvm::errs() << "error: " << message << '\n';
}

std::string generate(llvm::Module& module, const std::string& cpu, const std::string& features) {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  std::string error;
  module.getContext().setDiagnosticHandlerCallBack(keep_first_error, &error);
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = true;
  const std::unique_ptr<llvm::TargetMachine> machine(
      llvm::TargetRegistry::lookupTarget(module.getTargetTriple(), error)
          ->createTargetMachine(module.getTargetTriple(), cpu, features, options, std::nullopt));
  if (!machine->getMCSubtargetInfo()->isCPUStringValid(cpu))
    fail("LLVM {} cannot compile for {}; pass assembly or a code object from a compiler that can",
         LLVM_VERSION_MAJOR, cpu);
  module.setDataLayout(machine->createDataLayout());

  llvm::SmallString<0> listing;
  llvm::raw_svector_ostream out(listing);
  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile);
  passes.run(module);
  if (!error.empty()) fail("it does not compile for {}: {}", cpu, lines_of(error).front());
  return listing.str().str();
}

std::string run_compiler(std::span<const std::string> arguments, std::string_view text) {
  std::string cpu = arguments[0];
  const std::string& features = arguments[1];
  const std::string& waves = arguments[2];
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = parse(text, context);

  std::string header;
  if (const llvm::Function* model = first_with_target(*module)) {
    const std::string own_cpu = model->getFnAttribute("target-cpu").getValueAsString().str();
    const Target* own = find_target(own_cpu);
    if (cpu.empty() || (own != nullptr && runs_on(*own, *find_target(cpu)))) {
      cpu = own_cpu;
    } else {
      retarget(*module, *find_target(cpu));
      header = formatted("{}{}\n", retargeted_marker, own_cpu);
    }
  }
  if (cpu.empty()) fail("the IR does not name its target; give it with -t");
  if (!waves.empty())
    request_waves(*module, has_maximum_of_waves(text) ? formatted("{0},{0}", waves) : waves);
  return header + generate(*module, cpu, features);
}

}  // namespace

const WorkerTask compile_task{"compile", "LLVM's compiler", run_compiler, 60};

std::string compile(std::string_view module, const std::optional<Device>& device,
                    std::optional<int> waves_per_eu, const WorkerOptions& options) {
  return run_in_worker(compile_task,
                       {device ? std::string(device->target->name) : "",
                        device ? subtarget_features(device->features) : "",
                        waves_per_eu ? std::to_string(*waves_per_eu) : ""},
                       module, options);
}

}  // namespace gfxocc
