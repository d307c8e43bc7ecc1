#include <re2/re2.h>

#include "model/note_code.hpp"
#include "read/logs/labels.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/unsaid.hpp"
#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

struct Block {
  std::string name;  ///< Empty unless some line before it tells.
  std::string lines;
  bool is_device_function = false;
};

std::vector<Block> blocks_in(std::string_view text) {
  static const RE2 naming(
      R"((?:-- Begin function |\.size\s+|\.amdhsa_kernel\s+)([^\s,]+)|\.set\s+(?:\.L)?(\S+)\.num_vgpr,)");
  static const RE2 first_count(R"(\b(?:Total)?NumSgprs:)");
  std::vector<Block> blocks;
  Block next;
  bool has_header = false;
  for (const llvm::StringRef line : lines_of(text)) {
    if (std::string plain, from_set;
        RE2::PartialMatch(std::string_view(line), naming, &plain, &from_set))
      next.name = plain + from_set;
    const bool is_header = line.contains("Kernel info:") || line.contains("Function info:");
    const bool has_counts = RE2::PartialMatch(std::string_view(line), first_count);
    if (is_header || (has_counts && !has_header) ||
        (blocks.empty() && line.contains("NumVgprs:"))) {
      next.is_device_function = line.contains("Function info:");
      blocks.push_back(std::exchange(next, {}));
    }
    has_header = (has_header || is_header) && !has_counts;
    if (!blocks.empty()) blocks.back().lines.append(line) += '\n';
  }
  return blocks;
}

Kernel kernel_of_comments(const Block& block, const TargetId& target,
                          std::optional<int> wave_size) {
  const auto count = [&](llvm::StringRef label) { return labelled_count(block.lines, label); };
  Kernel kernel = target.new_kernel();
  kernel.producer = contains(block.lines, "TotalNumSgprs") ? 22 : 19;
  kernel.vgprs = count("NumVgprs");
  const bool has_agprs = contains(block.lines, "NumAgprs:");
  if (has_agprs) kernel.agprs = count("NumAgprs");
  if (!has_agprs || kernel.agprs == 0) kernel.total_vgprs = kernel.vgprs;
  if (const auto total = count("TotalNumVgprs")) kernel.total_vgprs = total;
  kernel.sgprs = count(kernel.producer == 22 ? "TotalNumSgprs" : "NumSgprs");
  kernel.scratch_bytes = count("ScratchSize");
  kernel.lds_bytes = count("LDSByteSize");
  kernel.stated = {.waves = count("Occupancy"),
                   .accum_offset = count("AccumOffset"),
                   .padded_vgprs = count("NumVGPRsForWavesPerEU"),
                   .padded_sgprs = count("NumSGPRsForWavesPerEU")};

  const bool is_for_target =
      target.known == nullptr || has_agprs == (target.known->architecture->agprs != AgprFile::none);
  if (assume_from_printed_waves(kernel, wave_size) == Suitability::impossible || !is_for_target)
    add_note(kernel, NoteCode::target_mismatch,
             formatted("These figures are probably not for {}.", target.name.view()));
  if (target.known != nullptr && kernel.stated.padded_vgprs > 0) {
    const Unit unit = make_unit(*target.known, kernel.mode);
    kernel.stated.vgpr_blocks =
        ceil_div(*kernel.stated.padded_vgprs, unit.vgprs.encoding_granule) - 1;
    if (unit.sgprs.size != 0 && kernel.stated.padded_sgprs > 0)
      kernel.stated.sgpr_blocks = ceil_div(*kernel.stated.padded_sgprs, sgpr_encoding_granule) - 1;
  }
  return kernel;
}

}  // namespace

bool is_kernel_info(const Part& part) { return contains(part.bytes.view(), "NumVgprs:"); }

std::vector<Kernel> read_kernel_info(const Part& part) {
  const LogTarget target(part);
  std::vector<Kernel> kernels;
  for (const Block& block : blocks_in(part.bytes.view())) {
    if (block.is_device_function) continue;
    Kernel kernel = kernel_of_comments(block, target.id(), part.place.options->wave_size);
    kernel.name = block.name.empty() ? stand_in_name("kernel", kernels.size()) : block.name;
    target.note_if_inferred(kernel);
    kernels.push_back(std::move(kernel));
  }
  return kernels;
}

}  // namespace gfxocc
