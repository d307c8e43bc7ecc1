// The formats, and how each is recognised. In each table the first row that matches decides.
#include "read/formats.hpp"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Path.h>

#include <algorithm>
#include <span>

#include "read/containers/containers.hpp"
#include "read/containers/stream.hpp"
#include "read/language.hpp"
#include "read/listings/disassembly.hpp"
#include "read/listings/listing.hpp"
#include "read/logs/remarks.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/trace.hpp"
#include "read/objects/code_object.hpp"
#include "read/pasted_text.hpp"
#include "read/profiles/code_profile.hpp"
#include "read/profiles/profile_input.hpp"
#include "read/refusals.hpp"
#include "read/saved_scan.hpp"
#include "read/skipped.hpp"
#include "read/triton.hpp"
#include "support/input_error.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::file_magic;
using P = const Part&;

struct FormatRow {
  bool (*matches)(const Part&);
  void (*open)(const Part&, Contents&);
};

/// False if no row matches.
bool open_as(std::span<const FormatRow> formats, const Part& part, Contents& contents) {
  const auto row =
      std::ranges::find_if(formats, [&](const auto& each) { return each.matches(part); });
  if (row != formats.end()) row->open(part, contents);
  return row != formats.end();
}

template <const std::string_view& Reason>
void refuse(const Part& /*part*/, Contents& contents) {
  contents.why_empty = Reason;
}

bool is_elf_for(const Part& part, unsigned machine) {
  return Elf::is_supported(part.bytes) && part.bytes.size() >= 20 &&
         part.bytes.read<std::uint16_t>(18, "the ELF header") == machine;
}

template <file_magic::Impl... Kinds>
bool has_magic(const Part& part) {
  const file_magic kind = llvm::identify_magic(part.bytes.view());
  return ((kind == Kinds) || ...);
}

bool starts_with_any(const Part& part, std::initializer_list<std::string_view> magics) {
  return std::ranges::any_of(magics,
                             [&](std::string_view magic) { return part.bytes.starts_with(magic); });
}

// LLVM takes any two bytes that are some machine's number for a COFF object.
bool is_coff(const Part& part) {
  return has_magic<file_magic::pecoff_executable>(part) ||
         (has_magic<file_magic::coff_object>(part) &&
          starts_with_any(part, {"\x64\x86", "\x64\xaa", std::string_view("\0\0\xff\xff", 4)}));
}

void open_bundle_file(const Part& part, Contents& contents) {
  contents.may_be_lto_object = true;
  open_bundles(part, contents);
}

void open_bitcode(const Part& part, Contents& contents) {
  contents.may_be_lto_object = true;
  const bool is_for_host = open_host_bitcode(part, contents);
  // The compiler says what to pass in place of a host's bitcode without GPU code.
  if (!is_for_host || (part.place.role == Role::named && contents.parts.empty()))
    open_ir(part, contents);
}

constexpr auto binary_formats = std::to_array<FormatRow>({
    // First, since a tar file starts with a name, which may look like any magic number.
    {[](P p) { return is_tar(p.bytes); }, open_tar},
    {[](P p) { return is_elf_for(p, llvm::ELF::EM_AMDGPU); }, open_gpu_elf},
    {[](P p) {
       return is_elf_for(p, llvm::ELF::EM_CUDA) || has_magic<file_magic::cuda_fatbinary>(p);
     },
     refuse<refusals::nvidia>},
    {[](P p) { return Elf::is_supported(p.bytes); }, open_host_elf},
    {[](P p) { return starts_bundle(p.bytes); }, open_bundle_file},
    {[](P p) { return is_compressed(p.bytes); }, open_compressed_file},
    {[](P p) { return p.bytes.starts_with("\xed\xab\xee\xdb"); }, open_rpm},
    {[](P p) { return p.bytes.starts_with("AKS2"); }, open_aks2},
    {is_iree, open_iree},
    {has_magic<file_magic::archive>, open_archive},
    {[](P p) { return p.bytes.starts_with("PK\3\4"); }, open_zip},
    {[](P p) { return p.bytes.starts_with("KPAK"); }, open_kpack},
    {is_coff, open_coff},
    {has_magic<file_magic::bitcode>, open_bitcode},
    {has_magic<file_magic::spirv_object>, refuse<refusals::spirv>},
    {[](P p) { return p.bytes.starts_with(sqlite_magic); }, refuse<refusals::profile>},
});

/// LLVM's machine IR, as `llc -stop-after` writes it.
bool is_mir(const Part& part) {
  const std::string_view text = part.bytes.view();
  const auto has_key = [&](const std::string& key) {
    return text.starts_with(key) || contains(text, "\n" + key);
  };
  // The IR comes first, in a YAML block, and each function is a document of its own.
  if (has_key("--- |") && line_starting_with(text, "define ")) return true;
  if (!has_key("name:")) return false;
  return has_key("tracksRegLiveness:") || has_key("machineFunctionInfo:") ||
         (has_key("body:") && contains(text, "bb.")) || part.place.file.view().ends_with(".mir");
}

void open_or_refuse_mir(const Part& part, Contents& contents) {
  if (const auto& open = part.place.options->open_mir) return open(part, contents);
  contents.why_empty = "it is MIR, whose registers are not allocated yet; use `gfxocc pressure`";
}

constexpr auto text_formats = std::to_array<FormatRow>({
    {[](P p) { return p.bytes.starts_with(git_lfs_magic); }, refuse<refusals::git_lfs>},
    {is_mir, open_or_refuse_mir},
    {[](P p) {
       return line_starting_with(p.bytes.view().substr(0, 4096), ".target sm_").has_value();
     },
     refuse<refusals::nvidia>},
    {[](P p) { return is_code_profile(p.bytes.view()); }, open_code_profile},
    {is_json_object, open_saved_scan},
    {is_trace, refuse<refusals::profile>},
    {is_remark_yaml, open_remark_yaml},
    {[](P p) { return is_textual_ir(p) && !is_listing(p); }, open_ir},
    {is_rga_statistics, open_rga_statistics},
});

bool is_log(const Part& part) {
  const Place& place = part.place;
  const llvm::StringRef name = place.member.empty() ? place.file.view() : place.member;
  return llvm::is_contained({".log", ".txt", ".out", ".err", ".stdout", ".stderr"},
                            llvm::sys::path::extension(name).lower());
}

bool is_named(const Part& part) { return part.place.role == Role::named; }

bool may_be_log(const Part& part) { return is_named(part) || is_log(part); }

bool is_build_log(const Part& part) {
  return is_remark_log(part) || (may_be_log(part) && !limit_errors_in(part.bytes.view()).empty());
}

/// Manuals, tests and generators quote all of these, so in a folder few files are taken for one.
constexpr auto pasted_formats = std::to_array<FormatRow>({
    {[](P p) { return is_listing(p) || (is_log(p) && has_compiled_listing(p.bytes.view())); },
     open_listing},
    {is_build_log, open_remark_log},
    {[](P p) { return may_be_log(p) && is_openmp_trace(p); }, open_openmp_trace},
    {[](P p) { return may_be_log(p) && is_shader_statistics(p); }, open_shader_statistics},
    {[](P p) { return is_named(p) && is_printed_metadata(p); }, open_printed_metadata},
    {[](P p) { return is_named(p) && (is_disassembly(p) || is_kernel_info(p)); }, open_disassembly},
});

bool mentions_gpu_code(std::string_view text) {
  return std::ranges::any_of(
      std::array{".amd", ".include", "GPR", "teamsXthrds"},
      [&](const char* word) { return llvm::StringRef(text).contains(word); });
}

/// Reads a part whose bytes are UTF-8. False if it is in no known format.
bool open_text(const Part& part, Contents& contents) {
  if (open_as(text_formats, part, contents)) return true;
  if (!is_named(part) && !mentions_gpu_code(part.bytes.view()) &&
      !(is_log(part) && mentions_limit(part.bytes.view())))
    return false;
  const Part plain{without_decoration(part.bytes), part.place};
  if (may_be_log(part) && !is_remark_log(plain))
    return open_as(pasted_formats, {without_line_prefix(plain.bytes), part.place}, contents);
  return open_as(pasted_formats, plain, contents);
}

void object_if_meant_as_code(const Part& part) {
  if (const auto reason = why_not_code(part.place.name(), part.bytes)) throw Skipped(*reason);
}

bool is_named_as_source(const Part& part) {
  return llvm::is_contained<llvm::StringRef>({".hip", ".cu", ".cpp", ".cc", ".cxx", ".c", ".cl"},
                                             llvm::sys::path::extension(part.place.name()));
}

void open_unrecognised(const Part& part, Contents& contents) {
  if (part.place.role == Role::promised)
    fail("its container lists it as GPU code, but its {} bytes are not a code object",
         part.bytes.size());
  if (part.place.role == Role::found) return object_if_meant_as_code(part);
  if (part.bytes.size() == 0) fail("{}", refusals::empty);
  open_embedded(part, contents);
  contents.why_empty = is_named_as_source(part) ? refusals::source : refusals::unrecognised;
}

/// A saved scan's kernels keep the files that they came from.
void set_origins(const Place& place, Contents& contents) {
  // A copy, since threads that count references to one text slow each other down.
  const Text file = place.file.view();
  const Text member = place.member_or_null();
  const auto locate = [&](auto& found) {
    if (found.file || !found.name) return;
    found.file = file;
    found.member = member;
  };
  std::ranges::for_each(contents.kernels, locate);
  if (contents.functions) std::ranges::for_each(*contents.functions, locate);
}

void open_by_content(const Part& part, Contents& contents) {
  if (open_as(binary_formats, part, contents)) return;
  if (part.place.role == Role::found && part.bytes.starts_with(git_lfs_magic))
    object_if_meant_as_code(part);
  if (const std::optional<Bytes> text = as_text(part.bytes))
    if (open_text({*text, part.place}, contents)) return;
  open_unrecognised(part, contents);
}

}  // namespace

void open_part(const Part& part, Contents& contents) {
  // Also for what a reader found before it failed.
  const llvm::scope_exit locate([&] { set_origins(part.place, contents); });
  open_by_content(part, contents);
  find_language_by_name(contents.kernels);
  if (part.place.apply_launch) std::ranges::for_each(contents.kernels, part.place.apply_launch);
  apply_triton_settings(part.place, contents);
}

bool might_hold_kernels(const Bytes& start) {
  const Part part{start};
  return llvm::any_of(binary_formats, [&](const FormatRow& row) { return row.matches(part); }) ||
         as_text(start);
}

}  // namespace gfxocc
