// Mesa gives counts as they are allocated, and scratch for a whole wave. Its own figure for the
// waves is counted differently from version to version, and is not read.
#include <re2/re2.h>

#include <map>

#include "read/logs/labels.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/unsaid.hpp"
#include "read/objects/pal.hpp"
#include "read/objects/reconcile.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;

struct Shader {
  std::string stage;
  StringRef lines;
  std::optional<int> wave_size;
};

/// A block under a banner, or radeonsi's single line.
std::vector<Shader> shaders_in(std::string_view text) {
  static const RE2 mark(R"(([A-Z][A-Za-z]+(?: [A-Za-z]+){0,5}? Shader)(?: as [A-Z]+)?:\s*\n|)"
                        R"((\*\*\* SHADER STATS \*\*\*|Shader Stats:))");
  static const RE2 ending(R"(\(([A-Z]{2,4}), W(32|64)\))");
  std::vector<Shader> shaders;
  std::string stage;
  re2::StringPiece rest = text;
  for (re2::StringPiece title, banner; RE2::FindAndConsume(&rest, mark, &title, &banner);) {
    if (!title.empty()) stage = title.as_string();
    if (banner.empty()) continue;
    if (!shaders.empty())
      shaders.back().lines = shaders.back().lines.drop_back(rest.size() + banner.size());
    shaders.push_back({std::exchange(stage, ""), {rest.data(), rest.size()}});
  }
  for (Shader& shader : shaders) {
    shader.lines = shader.lines.split("**********").first;
    if (int size = 0;
        RE2::PartialMatch(std::string_view(shader.lines), ending, &shader.stage, &size))
      shader.wave_size = size;
  }
  return shaders;
}

/// `SGPRs`, but not `Spilled SGPRs` or `Pre-Sched SGPRs`, which come later.
std::optional<int> registers_of(StringRef lines, StringRef label) {
  const StringRef first = lines.split("Spilled").first.split("Pre-Sched").first;
  const std::optional<int> count = labelled_count(first, label);
  return count ? count : labelled_count(first, label.upper());
}

std::optional<int> lds_bytes_of(StringRef lines, const Target* target) {
  static const RE2 with_unit(R"(LDS: \d+ (bytes|blocks))");
  if (const auto bytes = labelled_count(lines, "LDS size")) return bytes;
  const std::optional<int> size = labelled_count(lines, "LDS");
  std::string unit;
  RE2::PartialMatch(std::string_view(lines), with_unit, &unit);
  if (!size || size == 0 || unit == "bytes") return size;
  // The single line has had both units, and names neither.
  if (unit.empty() || target == nullptr) return std::nullopt;
  return as_count(std::int64_t{*size} * (target->generation == 6 ? 256 : 512));
}

Kernel kernel_of_shader(const Shader& shader, std::string_view name, const TargetId& target,
                        std::optional<int> wave_size) {
  const auto count = [&](StringRef label) { return labelled_count(shader.lines, label); };
  Kernel kernel = reconcile(target,
                            {.name = name,
                             .total_vgprs = registers_of(shader.lines, "VGPRs"),
                             .sgprs = registers_of(shader.lines, "SGPRs"),
                             .vgpr_spills = count("Spilled VGPRs"),
                             .sgpr_spills = count("Spilled SGPRs"),
                             .lds_bytes = lds_bytes_of(shader.lines, target.known)},
                            std::nullopt);
  kernel.mode.trap_handler = false;
  assume_mode(kernel, shader.wave_size ? shader.wave_size : wave_size, 64);
  const std::optional<int> scratch =
      count("Scratch size") ? count("Scratch size") : count("Scratch");
  if (scratch == 0 || (scratch && kernel.mode.wave_size != 0))
    kernel.scratch_bytes = ceil_div(*scratch, std::max(kernel.mode.wave_size, 1));
  if (target.known == nullptr) return kernel;

  // From gfx10 on the figure is a constant; before, it is rounded up past what a wave can name.
  const SgprFile& sgprs = target.known->architecture->sgprs;
  kernel.sgprs = sgprs.size == 0 ? std::nullopt : std::min(kernel.sgprs, std::optional(sgprs.max));
  const bool has_workgroups = shader.stage.empty() || shader.stage == "CS" ||
                              llvm::any_of(std::array{"Compute", "Task", "Mesh"},
                                           [&](auto word) { return contains(shader.stage, word); });
  if (!has_workgroups) count_as_graphics_stage(kernel);
  return kernel;
}

}  // namespace

bool is_shader_statistics(const Part& part) {
  return contains(part.bytes.view(), "*** SHADER STATS ***") ||
         contains(part.bytes.view(), "Shader Stats:");
}

void open_shader_statistics(const Part& part, Contents& contents) {
  const LogTarget target(part);
  std::map<std::string, std::size_t> numbers;
  for (const Shader& shader : shaders_in(part.bytes.view())) {
    const std::string kind = shader.stage.empty() ? "shader" : shader.stage;
    contents.kernels.push_back(kernel_of_shader(shader, stand_in_name(kind, numbers[kind]++),
                                                target.id(), part.place.options->wave_size));
    target.note_if_inferred(contents.kernels.back());
  }
}

}  // namespace gfxocc
