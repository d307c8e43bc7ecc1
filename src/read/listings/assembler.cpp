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
#include <llvm/MC/MCSection.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/TargetSelect.h>

#include "read/listings/excerpts.hpp"
#include "read/listings/expression.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

enum class Fault { instruction, harmless, fatal };

Fault fault_of(const llvm::SMDiagnostic& diagnostic) {
  const llvm::StringRef message = diagnostic.getMessage();
  std::string_view rest = diagnostic.getLineContents();
  llvm::StringRef word = take_symbol(rest);
  if (rest.starts_with(':')) word = take_symbol(rest = rest.substr(1));
  const llvm::StringRef operands = llvm::StringRef(rest).trim();
  if (message.contains("metadata") || message.contains(".amdhsa") || operands.starts_with("=") ||
      (word.empty() && operands.empty()))
    return Fault::fatal;
  if (!word.starts_with("."))
    return word.contains('_') || word.starts_with("exp") ? Fault::instruction : Fault::harmless;
  if (word.starts_with(".cfi_") ||
      llvm::is_contained({".amdgcn_target", ".file", ".loc", ".ident"}, word))
    return Fault::harmless;
  const bool describes_kernel =
      word.contains("hsa_") || word.contains("amd_") || word.contains("metadata");
  return message == "unknown directive" && !describes_kernel ? Fault::harmless : Fault::fatal;
}

struct Faults {
  std::string_view text;
  std::string path;
  llvm::MCStreamer* streamer = nullptr;
  Assembled result;
  std::string fatal;

  /// LLVM gives a handler the line in the text that it read, without regard to line markers.
  [[nodiscard]] std::string message_of(const llvm::SMDiagnostic& diagnostic) const {
    if (diagnostic.getLineNo() <= 0 || diagnostic.getFilename() == "<instantiation>")
      return diagnostic.getMessage().str();
    ListingLine at{diagnostic.getFilename().str(),
                   static_cast<std::size_t>(diagnostic.getLineNo())};
    if (at.path == path) {
      const std::vector<std::string_view> lines = lines_of(text);
      const auto before = llvm::ArrayRef(lines).take_front(std::exchange(at.number, 1) - 1);
      for (const std::string_view line : before) at.move_past(line);
    }
    return formatted("line {}{}: {}", at.number, at.path == path ? "" : " of " + at.path,
                     diagnostic.getMessage().str());
  }

  void add(const llvm::SMDiagnostic& diagnostic, Fault fault) {
    if (!fatal.empty() || diagnostic.getKind() != llvm::SourceMgr::DK_Error) return;
    if (fault == Fault::fatal) {
      fatal = message_of(diagnostic);
      llvm::errs() << "error: " << fatal << '\n';  // For the parent, if LLVM goes on to die.
      return;
    }
    if (result.lines_left_out++ == 0) result.first_fault = message_of(diagnostic);
    if (fault != Fault::instruction || !streamer->getCurrentSectionOnly()->isText()) return;
    ++result.instructions_left_out;
    streamer->emitInt32(0xffff'ffff);
  }
};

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
  Faults faults{text, job.path};
  sources.setDiagHandler(
      [](const llvm::SMDiagnostic& diagnostic, void* all) {
        static_cast<Faults*>(all)->add(diagnostic, fault_of(diagnostic));
      },
      &faults);
  llvm::MCContext context(triple, syntax.get(), registers.get(), subtarget.get(), &sources,
                          &options);
  context.setDiagnosticHandler(
      [&](const llvm::SMDiagnostic& diagnostic, bool, const llvm::SourceMgr&,
          std::vector<const llvm::MDNode*>&) { faults.add(diagnostic, Fault::fatal); });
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
  faults.streamer = streamer.get();
  // The parser would not finish the object after any error at all.
  std::ignore = parser->Run(/*NoInitialTextSection=*/false, /*NoFinalize=*/true);
  if (faults.fatal.empty()) streamer->finish();
  if (!faults.fatal.empty()) fail("{}", faults.fatal);
  const Assembled& result = faults.result;
  return formatted("{} {} {}{}{}", result.lines_left_out, result.instructions_left_out,
                   result.first_fault, '\0', std::string_view(object.str()));
}

}  // namespace

const WorkerTask assemble_task{"assemble", "LLVM's assembler", run_assembler, 5};

Assembled assemble(std::string_view text, const AssemblerJob& job, const WorkerOptions& options) {
  const std::string reply = run_in_worker(
      assemble_task, {job.triple, job.cpu, job.features, job.path, job.with_own_lines ? "1" : "0"},
      text, options);
  auto [head, object] = llvm::StringRef(reply).split('\0');
  Assembled assembled{object.str()};
  for (int* count : {&assembled.lines_left_out, &assembled.instructions_left_out}) {
    head.consumeInteger(10, *count);
    head = head.ltrim();
  }
  assembled.first_fault = head;
  return assembled;
}

std::string subtarget_features(std::string_view target_features) {
  std::vector<std::string> features;
  for (const llvm::StringRef feature : llvm::split(target_features, ':'))
    if (feature.size() > 1) features.push_back(feature.back() + feature.drop_back().str());
  return llvm::join(features, ",");
}

}  // namespace gfxocc
