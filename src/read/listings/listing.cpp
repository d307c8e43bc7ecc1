#include "read/listings/listing.hpp"

#include <llvm/Config/llvm-config.h>

#include "read/listings/assembler.hpp"
#include "read/listings/call_graph.hpp"
#include "read/listings/directives.hpp"
#include "read/objects/pal.hpp"
#include "read/refusals.hpp"
#include "read/yaml.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

/// Generators, tests and manuals quote the directives too, but do not begin like assembly.
bool begins_like_assembly(std::string_view text) {
  const std::string code = without_comments(text.substr(0, 1 << 16));
  std::string_view rest = llvm::StringRef(code).ltrim();
  const std::string_view word = take_symbol(rest);
  return rest.empty() || (word.starts_with('.') && word != "..") ||
         (!word.empty() && rest.starts_with(':')) ||
         (llvm::StringRef(rest).ltrim().starts_with("=") && !contains(code, "\"\"\""));
}

bool is_wave64(const Outline& outline, std::string_view text) {
  if (outline.has_wave64_directive) return true;
  for (const DescriptorBlock& block : outline.descriptors)
    if (const auto wave32 = outline.count(block.fields, "wavefront_size32")) return *wave32 == 0;
  const auto stated = line_starting_with(text, ".wavefront_size");
  return stated &&
         llvm::is_contained({"64", "0x40"},
                            llvm::StringRef(*stated).split(':').second.split('\n').first.trim());
}

AssemblerJob job_for(const Outline& outline, const Part& part) {
  const Target& target = *outline.target.known;
  std::string features = subtarget_features(outline.target.features.view());
  if (target.generation >= 10)
    features += is_wave64(outline, part.bytes.view()) && offers_wave_size(target, 64)
                    ? ",+wavefrontsize64"
                    : ",+wavefrontsize32";
  if (target.generation >= 11)
    features += outline.has_half_registers ? ",+real-true16" : ",-real-true16";
  return {.triple = outline.pal_metadata.empty() ? outline.triple : "amdgcn--amdpal",
          .cpu = std::string(target.name),
          .features = features,
          .path = part.place.member.empty() ? part.place.file.str() : part.place.member,
          .with_own_lines = part.place.options->wants_source_lines && !outline.has_line_table &&
                            !part.place.is_compiled_here};
}

std::vector<Kernel> kernels_from_object(const Outline& outline, const Bytes& object) {
  const Elf elf(object);
  if (!outline.pal_metadata.empty()) return read_pal_stages(elf);
  Module module = read_module(elf);
  module.target = outline.target;
  add_exact_counts(outline, module);
  return kernels_of(module);
}

std::vector<Kernel> kernels_from_text(const Outline& outline) {
  std::vector<Kernel> kernels = kernels_of(module_from_directives(outline));
  for (const std::string& yaml : outline.pal_metadata)
    std::ranges::move(read_pal_stages(outline.target, yaml_as_message_pack(yaml)),
                      std::back_inserter(kernels));
  return kernels;
}

/// For a listing that the assembler refused because of `cause`.
std::vector<Kernel> kernels_despite(const Outline& outline, std::string_view cause) {
  const std::string refusal =
      formatted("LLVM {} cannot assemble it ({})", LLVM_VERSION_MAJOR, cause);
  std::vector<Kernel> kernels;
  try {
    kernels = kernels_from_text(outline);
  } catch (const InputError& error) {
    fail("{}, and {}", refusal, error.what());
  }
  if (kernels.empty()) fail("{}, and its directives describe no kernel", refusal);
  for (Kernel& kernel : kernels)
    kernel.input_notes.push_back(
        {"not_assembled", refusal + ", so the counts come from its directives and metadata."});
  return kernels;
}

void note_compilation(std::string_view listing, Kernel& kernel) {
  std::string text =
      formatted("Compiled from IR by LLVM {} at -O2; another compiler may allocate differently.",
                LLVM_VERSION_STRING);
  if (llvm::StringRef first_line = listing; first_line.consume_front(retargeted_marker))
    text +=
        formatted(" The IR was made for {}, and the front end's choices for that target remain.",
                  first_line.split('\n').first.str());
  kernel.input_notes.push_back({"compiled_here", text});
  kernel.producer = LLVM_VERSION_MAJOR;
}

}  // namespace

bool is_listing(const Part& part) {
  const std::string_view text = part.bytes.view();
  return contains(text, ".amd") &&
         std::ranges::any_of(std::array{".amdgcn_target", ".amdhsa_kernel", ".amd_kernel_code_t",
                                        ".amdgpu_metadata", ".amdgpu_pal_metadata"},
                             [&](const char* directive) {
                               return line_starting_with(text, directive).has_value();
                             }) &&
         (part.place.role != Role::found || begins_like_assembly(text));
}

void open_listing(const Part& part, Contents& contents) {
  const ReadOptions& options = *part.place.options;
  const Outline outline = read_outline(part.bytes.view(), options.only_device());
  if (outline.target.known == nullptr) {
    contents.kernels = kernels_from_text(outline);
    if (contents.kernels.empty() && !outline.target.name)
      fail("the listing does not name its target; give it with -t");
  } else {
    try {
      contents.code.elf =
          Bytes(assemble(part.bytes.view(), job_for(outline, part), options.worker));
      contents.kernels = kernels_from_object(outline, contents.code.elf);
    } catch (const WorkerRefusal& refusal) {
      contents.kernels = kernels_despite(outline, refusal.what());
    }
  }
  contents.functions = add_call_graph(outline, contents.kernels);
  if (part.place.is_compiled_here)
    for (Kernel& kernel : contents.kernels) note_compilation(part.bytes.view(), kernel);
  contents.why_empty = "it defines no kernel; --functions lists its device functions";
}

bool is_textual_ir(const Part& part) {
  const std::string_view text = part.bytes.view();
  return text.starts_with("; ModuleID") || line_starting_with(text, "target triple =") ||
         (line_starting_with(text, "define ") && contains(text, "{"));
}

void open_ir(const Part& part, Contents& contents) {
  // A build folder holds IR from before optimisation and linking, whose counts would mislead.
  if (part.place.role != Role::named) {
    contents.why_empty = part.place.member.empty() ? refusals::ir_in_folder : refusals::bitcode;
    return;
  }
  const ReadOptions& options = *part.place.options;
  std::vector<std::optional<Device>> devices(options.devices.begin(), options.devices.end());
  if (devices.empty()) devices.emplace_back();
  for (const std::optional<Device>& device : devices) {
    Place place = part.place;
    place.is_compiled_here = true;
    contents.parts.push_back(
        {place, [module = part.bytes, device, &options](Place&) {
           return Bytes(compile(module.view(), device, options.waves_per_eu, options.worker));
         }});
  }
}

}  // namespace gfxocc
