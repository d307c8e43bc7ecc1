#include <llvm/Support/Path.h>

#include "read/logs/csv_table.hpp"
#include "read/logs/statistics.hpp"
#include "read/logs/unsaid.hpp"
#include "read/objects/pal.hpp"
#include "read/objects/reconcile.hpp"
#include "support/bounds.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

constexpr std::string_view key_column = "usedvgprs";

/// Only the file's name tells: DEVICE_KERNEL_stats.csv, or DEVICE_stats_STAGE.csv for a shader.
std::string name_in(const Place& place, llvm::StringRef device) {
  llvm::StringRef name =
      llvm::sys::path::stem(place.member.empty() ? place.file.view() : place.member);
  if (name.consume_front_insensitive(device)) name.consume_front("_");
  name.consume_back("_stats");
  name.consume_front("stats_");
  return name.empty() || name == "-" ? "kernel" : name.str();
}

Kernel kernel_of_row(const CsvTable& row, const Place& place) {
  const auto count = [&](std::string_view name) -> std::optional<int> {
    const CsvTable::Column column = row.column({name});
    const llvm::StringRef text = row.text(column);
    if (text.empty() || text.equals_insensitive("n/a")) return std::nullopt;
    return as_count(row.count(column, largest_count));
  };
  const auto size = [&](std::string_view name) {
    const std::optional<int> value = count(name);
    if (value > max_workgroup_size)
      fail("line {}: {} is no size of a workgroup", row.line(), *value);
    return value == 0 ? std::nullopt : value;
  };
  const std::string_view device = row.text(row.column({"device"}));
  const std::string name = name_in(place, device);
  std::optional<int> threads = size("threadsperworkgroup");
  if (const auto x = size("clworkgroupxdimension"))
    threads =
        *x * size("clworkgroupydimension").value_or(1) * size("clworkgroupzdimension").value_or(1);

  Kernel kernel = reconcile(device.empty() ? TargetId() : parse_target_id(device),
                            {.name = name,
                             .total_vgprs = count(key_column),
                             .sgprs = count("usedsgprs"),
                             .vgpr_spills = count("vgprspills"),
                             .sgpr_spills = count("sgprspills"),
                             .lds_bytes = count("usedldsbytes"),
                             .scratch_bytes = count("scratchmem"),
                             .required_workgroup_size = as_count(threads)},
                            std::nullopt);
  const std::optional<int> wave_size = size("wavefrontsize");
  assume_mode(kernel, wave_size ? wave_size : place.options->wave_size);
  const bool is_graphics =
      llvm::any_of(std::array{"vert", "tesc", "tese", "geom", "frag", "pixel"}, [&](auto stage) {
        return llvm::StringRef(name).rsplit('_').second == stage || name == stage;
      });
  if (is_graphics && !threads && kernel.compiled_for != nullptr) count_as_graphics_stage(kernel);
  return kernel;
}

}  // namespace

bool is_rga_statistics(const Part& part) {
  const llvm::StringRef start = part.bytes.view().substr(0, 4096);
  if (!start.contains_insensitive("vgprs")) return false;
  const std::optional<CsvTable> table = CsvTable::find(start, key_column);
  return table && table->column({"device"});
}

void open_rga_statistics(const Part& part, Contents& contents) {
  std::optional<CsvTable> table = CsvTable::find(part.bytes.view(), key_column);
  while (table && table->next_row()) contents.kernels.push_back(kernel_of_row(*table, part.place));
  contents.why_empty = "it has the header of Radeon GPU Analyzer's statistics, and no row";
}

}  // namespace gfxocc
