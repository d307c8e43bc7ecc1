// The text formats, and how each is recognised.
#include "read/text_formats.hpp"

#include <llvm/Support/Path.h>

#include "read/format.hpp"
#include "read/listings/disassembly.hpp"
#include "read/listings/listing.hpp"
#include "read/logs/remarks.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/trace.hpp"
#include "read/mir.hpp"
#include "read/pasted_text.hpp"
#include "read/profiles/code_profile.hpp"
#include "read/profiles/profile_input.hpp"
#include "read/refusals.hpp"
#include "read/saved_scan.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using P = const Part&;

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

bool is_build_log(const Part& part) {
  return is_remark_log(part) ||
         ((is_named(part) || is_log(part)) && !limit_errors_in(part.bytes.view()).empty());
}

/// Manuals, tests and generators quote all of these, so in a folder few files are taken for one.
constexpr auto pasted_formats = std::to_array<FormatRow>({
    {[](P p) { return is_listing(p) || (is_log(p) && has_compiled_listing(p.bytes.view())); },
     open_listing},
    {is_build_log, open_remark_log},
    {[](P p) { return (is_named(p) || is_log(p)) && is_openmp_trace(p); }, open_openmp_trace},
    {[](P p) { return (is_named(p) || is_log(p)) && is_shader_statistics(p); },
     open_shader_statistics},
    {[](P p) { return is_named(p) && is_printed_metadata(p); }, open_printed_metadata},
    {[](P p) { return is_named(p) && (is_disassembly(p) || is_kernel_info(p)); }, open_disassembly},
});

bool mentions_gpu_code(std::string_view text) {
  return std::ranges::any_of(
      std::array{".amd", ".include", "GPR", "teamsXthrds"},
      [&](const char* word) { return llvm::StringRef(text).contains(word); });
}

bool open_as(std::span<const FormatRow> formats, const Part& part, Contents& contents) {
  const FormatRow* format = format_of(part, formats);
  if (format != nullptr) format->open(part, contents);
  return format != nullptr;
}

}  // namespace

bool open_text(const Part& part, Contents& contents) {
  if (open_as(text_formats, part, contents)) return true;
  if (!is_named(part) && !mentions_gpu_code(part.bytes.view()) &&
      !(is_log(part) && mentions_limit(part.bytes.view())))
    return false;
  const Part plain{without_decoration(part.bytes), part.place};
  if ((is_named(part) || is_log(part)) && !is_remark_log(plain))
    return open_as(pasted_formats, {without_line_prefix(plain.bytes), part.place}, contents);
  return open_as(pasted_formats, plain, contents);
}

}  // namespace gfxocc
