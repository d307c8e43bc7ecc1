#include "read/listings/assembler.hpp"

#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

namespace gfxocc {
namespace {

void keep_first_error(const llvm::SMDiagnostic& diagnostic, void* first) {
  auto& message = *static_cast<std::string*>(first);
  if (!message.empty() || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
  message = diagnostic.getMessage().str();
  if (diagnostic.getLineNo() > 0 && diagnostic.getFilename() != "<instantiation>")
    message = formatted("line {}: {}", diagnostic.getLineNo(), message);
  // If LLVM goes on to die, this is what the parent finds.
  llvm::errs() << "error: " << message << '\n';
}

std::string run_assembler(std::span<const std::string> arguments, std::string_view text) {
  const AssemblerJob job{arguments[0], arguments[1], arguments[2], arguments[3],
                         arguments[4] == "1"};
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmParser();
  const llvm::Triple triple(job.triple);
  std::string error;
  const llvm::Target& target = *llvm::TargetRegistry::lookupTarget(triple, error);

  const llvm::MCTargetOptions options;
  const std::unique_ptr<llvm::MCSubtargetInfo> subtarget(
      target.createMCSubtargetInfo(triple, job.cpu, job.features));
  if (!subtarget->isCPUStringValid(job.cpu)) fail("it does not know {}", job.cpu);
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo(triple));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(
      target.createMCAsmInfo(*registers, triple, options));
  const std::unique_ptr<llvm::MCInstrInfo> instructions(target.createMCInstrInfo());

  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text, job.path), {});
  sources.setIncludeDirs({llvm::sys::path::parent_path(job.path).str()});
  sources.setDiagHandler(keep_first_error, &error);
  llvm::MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &sources,
                          &options);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, bool, const llvm::SourceMgr&,
          std::vector<const llvm::MDNode*>&) { keep_first_error(diagnostic, &error); });
  const std::unique_ptr<llvm::MCObjectFileInfo> layout(
      target.createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(layout.get());
  if (job.with_own_lines) {
    context.setCompilationDir("");
    context.setGenDwarfForAssembly(true);
    // Not `setGenDwarfRootFile`, which would drop the first slash of an absolute path.
    context.setMCLineTableRootFile(0, "", job.path, std::nullopt, std::nullopt);
  }

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream out(object);
  std::unique_ptr<llvm::MCAsmBackend> backend(
      target.createMCAsmBackend(*subtarget, *registers, options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(out);
  const std::unique_ptr<llvm::MCStreamer> streamer(target.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(target.createMCCodeEmitter(*instructions, context)),
      *subtarget));
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> target_parser(
      target.createMCAsmParser(*subtarget, *parser, *instructions, options));
  parser->setTargetParser(*target_parser);
  if (parser->Run(/*NoInitialTextSection=*/false) || context.hadError()) fail("{}", error);
  return object.str().str();
}

}  // namespace

const WorkerTask assemble_task{"assemble", "LLVM's assembler", run_assembler, 5};

std::string assemble(std::string_view text, const AssemblerJob& job, const WorkerOptions& options) {
  return run_in_worker(
      assemble_task, {job.triple, job.cpu, job.features, job.path, job.with_own_lines ? "1" : "0"},
      text, options);
}

std::string subtarget_features(std::string_view target_features) {
  std::vector<std::string> features;
  for (const llvm::StringRef feature : llvm::split(target_features, ':'))
    if (feature.size() > 1) features.push_back(feature.back() + feature.drop_back().str());
  return llvm::join(features, ",");
}

}  // namespace gfxocc
