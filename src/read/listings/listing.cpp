#include "read/listings/listing.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Config/llvm-config.h>

#include "model/note_code.hpp"
#include "read/language.hpp"
#include "read/listings/call_graph.hpp"
#include "read/listings/directives.hpp"
#include "read/listings/disassembly.hpp"
#include "read/listings/excerpts.hpp"
#include "read/listings/includes.hpp"
#include "read/listings/machine_code.hpp"
#include "read/objects/pal.hpp"
#include "read/refusals.hpp"
#include "read/triton.hpp"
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
    add_note(kernel, NoteCode::not_assembled,
             refusal + ", so the counts come from its directives and metadata.");
  return kernels;
}

/// Throws WorkerRefusal also where the lines that were left out may have held a count.
void read_assembled(const Outline& outline, const Part& part, Contents& contents) {
  Assembled assembled = assemble_listing(outline, part);
  const Bytes object(std::move(assembled.object));
  std::vector<Kernel> kernels = kernels_from_object(outline, object);
  if (assembled.lines_left_out > 0) {
    const bool lacks_registers =
        assembled.instructions_left_out > 0 && contains(part.bytes.view(), ".amdgcn.next_free_");
    if (lacks_registers || kernels.size() < outline.descriptors.size())
      throw WorkerRefusal(assembled.first_fault);
    for (Kernel& kernel : kernels)
      add_note(
          kernel, NoteCode::not_assembled,
          formatted("LLVM {} cannot assemble {} of the listing ({}); the rest is read as it is.",
                    LLVM_VERSION_MAJOR, counted(assembled.lines_left_out, "line"),
                    assembled.first_fault));
  }
  contents.kernels = std::move(kernels);
  contents.code.elf = object;
}

/// A compiler marks both ends of each function.
void require_last_function(llvm::StringRef text, const Outline& outline) {
  const llvm::StringRef last = text.rsplit("; -- Begin function ").second;
  if (!last.empty() && outline.metadata.empty() && !last.contains("-- End function") &&
      !last.contains(".end_amd") && !last.contains("NumVgprs"))
    fail("the listing ends inside {}, before its counts", last.split('\n').first.trim().str());
}

void note_compilation(std::string_view listing, Kernel& kernel) {
  std::string text =
      formatted("Compiled from IR by LLVM {} at -O2; another compiler may allocate differently.",
                LLVM_VERSION_STRING);
  if (llvm::StringRef first_line = listing; first_line.consume_front(retargeted_marker))
    text +=
        formatted(" The IR was made for {}, and the front end's choices for that target remain.",
                  first_line.split('\n').first.str());
  add_note(kernel, NoteCode::compiled_here, text);
  kernel.producer = LLVM_VERSION_MAJOR;
}

void open_one_listing(const Part& part, Contents& contents) {
  const Outline outline = read_outline(part.bytes.view(), part.place.options->only_device());
  const bool describes_kernels =
      !outline.descriptors.empty() || !outline.metadata.empty() || !outline.pal_metadata.empty() ||
      contains(part.bytes.view(), ".macro") || contains(part.bytes.view(), ".include");
  if (!describes_kernels && part.place.role == Role::named && is_disassembly(part))
    return open_disassembly(part, contents);
  if (outline.target.known == nullptr) {
    contents.kernels = kernels_from_text(outline);
    if (contents.kernels.empty() && !outline.target.name)
      fail("the listing does not name its target; give it with -t");
  } else {
    try {
      read_assembled(outline, part, contents);
    } catch (const WorkerRefusal& refusal) {
      contents.kernels = kernels_despite(outline, refusal.what());
      contents.code.elf = assemble_code_only(outline, part);
    }
  }
  if (contents.code.elf.size() == 0 ||
      (!contents.kernels.empty() && has_input_note(contents.kernels[0], NoteCode::not_assembled)))
    mark_dynamic_lds(outline, contents.kernels);
  if (outline.pal_metadata.empty()) find_language_in_listing(part.bytes.view(), contents.kernels);
  contents.functions = add_call_graph(outline, contents.kernels);
  if (part.place.is_compiled_here)
    for (Kernel& kernel : contents.kernels) note_compilation(part.bytes.view(), kernel);
  contents.why_empty = "it defines no kernel; --functions lists its device functions";
  require_last_function(part.bytes.view(), outline);
}

Bytes joined_text(const Excerpt& listing, const Place& place) {
  return Bytes(with_includes(listing.numbered(listing_path(place)), place).text);
}

}  // namespace

bool is_listing(const Part& part) {
  const std::string_view text = part.bytes.view();
  const bool has_directive = has_listing_directive(text);
  if (!has_directive && !has_include(text)) return false;
  if (part.place.role == Role::found && !begins_like_assembly(text)) return false;
  return has_directive || has_listing_directive(with_includes(std::string(text), part.place).text);
}

bool has_compiled_listing(std::string_view text) {
  return contains(text, "; -- Begin function") && line_starting_with(text, ".end_amdhsa_kernel");
}

void open_listing(const Part& part, Contents& contents) {
  if (part.place.is_compiled_here) return open_one_listing(part, contents);
  if (is_objdump_output(part.bytes.view())) return open_disassembly(part, contents);
  const std::vector<Excerpt> listings = listings_in(part.bytes.view());
  if (listings.size() == 1)
    return open_one_listing({joined_text(listings[0], part.place), part.place}, contents);
  for (const auto [number, listing] : llvm::enumerate(listings))
    contents.parts.push_back(
        {part.place.inside(number == 0 ? "" : formatted("#{}", number), part.place.role),
         [part, listing](Place&) { return joined_text(listing, part.place); }});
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
  if (devices.empty()) devices.push_back(triton_device(part.place));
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
