#include "read/logs/trace.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <re2/re2.h>

#include <filesystem>
#include <map>
#include <set>

#include "read/containers/stream.hpp"
#include "read/logs/csv_table.hpp"
#include "read/logs/dispatches.hpp"
#include "read/refusals.hpp"
#include "support/bounds.hpp"
#include "support/input_error.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using Column = CsvTable::Column;
constexpr std::string_view name_column = "kernelname";

/// By the run's GUID, if the trace has one, and as the trace spells them.
using Agents = std::map<std::pair<std::string, std::string>, Agent>;

/// rocprofv3 writes PID_agent_info.csv beside its other files.
Agents agents_beside(llvm::StringRef path) {
  Agents agents;
  if (!path.consume_back("kernel_trace.csv") && !path.consume_back("counter_collection.csv") &&
      !path.consume_back("counter_collection_trace.csv"))
    return agents;
  const std::string agent_path = path.str() + "agent_info.csv";
  if (!llvm::sys::fs::is_regular_file(agent_path)) return agents;
  const Bytes text = as_text(Bytes::map_file(agent_path)).value_or(Bytes());
  std::optional<CsvTable> table = CsvTable::find(text.view(), "nodeid");
  std::map<std::string, int> gpus;
  while (table && table->next_row()) {
    const auto cell = [&](std::initializer_list<std::string_view> names) {
      return std::string(table->text(table->column(names)));
    };
    if (cell({"agenttype"}) == "CPU") continue;
    const Agent agent =
        agent_of(cell({"name"}), cell({"productname"}), parse_cell_count(cell({"cucount"})));
    // --agent-index numbers them among all that are visible, among all, or among the GPUs.
    const std::string logical = cell({"logicalnodeid", "nodeid"});
    const std::string gpu = formatted("GPU {}", gpus[cell({"guid"})]++);
    for (const std::string& run : {cell({"guid"}), std::string()}) {
      agents[{run, logical}] = agents[{run, "Agent " + logical}] = agents[{run, gpu}] = agent;
      agents.try_emplace({run, "Agent " + cell({"nodeid"})}, agent);
    }
  }
  return agents;
}

/// rocprof-compute describes its one GPU in sysinfo.csv, beside the counters.
Agent agent_of_workload(const std::string& path) {
  const std::filesystem::path file(path);
  const std::string system = (file.parent_path() / "sysinfo.csv").string();
  if (!contains(file.filename().string(), "pmc_perf") || !llvm::sys::fs::is_regular_file(system))
    return {};
  const Bytes text = as_text(Bytes::map_file(system)).value_or(Bytes());
  std::optional<CsvTable> table = CsvTable::find(text.view(), "gpuarch");
  if (!table || !table->next_row()) return {};
  const auto cell = [&](std::string_view name) { return table->text(table->column({name})); };
  // A model may have its stepping, as in MI300X_A1.
  return agent_of(cell("gpuarch"), llvm::StringRef(cell("gpumodel")).split('_').first,
                  parse_cell_count(cell("cupergpu")));
}

/// Nanoseconds. A double alone would lose the last digits of a timestamp.
struct Time {
  std::int64_t whole = 0;
  double fraction = 0;
  auto operator<=>(const Time&) const = default;
};

/// rocprof-compute writes the mean of its passes, so a time can have a fraction, or from 1e16 on an
/// exponent. Spreadsheets write theirs with a capital E, and round the digits before it.
std::optional<Time> parse_time(std::string_view text) {
  static const RE2 with_fraction(R"((\d+)[.,](\d+))");
  static const RE2 with_exponent(R"(\d\.\d{10,}e\+1[5-8])");
  if (const auto count = parse_cell_count(text)) return Time{*count};
  std::int64_t whole = 0;
  std::string digits;
  double number = 0;
  if (RE2::FullMatch(text, with_fraction, &whole, &digits) && llvm::to_float("0." + digits, number))
    return Time{whole, number};
  if (RE2::FullMatch(text, with_exponent) && llvm::to_float(text, number) && number < 0x1p63)
    return Time{static_cast<std::int64_t>(number)};
  return std::nullopt;
}

class TraceReader {
 public:
  TraceReader(CsvTable table, const std::string& path)
      : table_(std::move(table)),
        agents_(agents_beside(path)),
        only_agent_(agent_of_workload(path)) {
    if (!size_[0])
      fail(
          "it has no column with the workgroup size (Workgroup_Size or wgr); pass the kernel "
          "trace, not the statistics");
  }

  Trace read() && {
    while (table_.next_row()) read_dispatch();
    return std::move(dispatches_).trace(std::move(warnings_));
  }

 private:
  using Axes = std::array<Column, 3>;

  [[nodiscard]] Axes axes(std::string_view old_name, const std::string& name) const {
    return {table_.column({name + "x", name, old_name}), table_.column({name + "y"}),
            table_.column({name + "z"})};
  }

  [[nodiscard]] std::optional<std::int64_t> grid_workgroups() const {
    std::optional<std::int64_t> workgroups = grid_[0] ? std::optional(1) : std::nullopt;
    for (const auto [grid, size] : llvm::zip(grid_, size_))
      workgroups = times_axis(workgroups, grid ? parse_cell_count(table_.text(grid)) : 1,
                              table_.count(size, INT32_MAX).value_or(1));
    return workgroups;
  }

  std::optional<double> duration() {
    const auto cell = [&](Column column) { return parse_time(table_.text(column)); };
    if (const auto given = cell(duration_))
      return static_cast<double>(given->whole) + given->fraction;
    if (const auto start = cell(start_), end = cell(end_); start && end >= start)
      return static_cast<double>(end->whole - start->whole) + (end->fraction - start->fraction);
    if (warnings_.empty())
      warnings_.push_back(
          start_ ? formatted("line {} has no usable time ('{}' to '{}'; spreadsheets round long "
                             "numbers), so kernels are ranked by dispatches",
                             table_.line(), table_.text(start_), table_.text(end_))
                 : "it has no times, so kernels are ranked by dispatches");
    return std::nullopt;
  }

  void read_dispatch() {
    // A counter file has a row for each counter of a dispatch.
    if (counter_ && dispatch_ &&
        !seen_.emplace(table_.text(run_), table_.text(process_), table_.text(dispatch_)).second)
      return;
    const auto along = [&](Column axis) {
      return static_cast<int>(table_.count(axis, 1 << 16).value_or(1));
    };
    const Shape shape{along(size_[0]), along(size_[1]), along(size_[2])};
    const std::int64_t size = std::int64_t{shape.x} * shape.y * shape.z;
    if (size < 1 || size > largest_workgroup_size || table_.text(name_).empty())
      fail("line {} is no dispatch: it has no kernel name or no workgroup size", table_.line());

    const auto listed =
        agents_.find({std::string(table_.text(run_)), std::string(table_.text(agent_))});
    const Agent& agent = listed != agents_.end() ? listed->second : only_agent_;
    dispatches_.add({.name = std::string(without_descriptor_suffix(table_.text(name_))),
                     .chip = agent.chip,
                     .product = agent.product,
                     .workgroup_size = static_cast<int>(size),
                     .lds_bytes = table_.count(exact_lds_ ? exact_lds_ : rounded_lds_, INT32_MAX),
                     .lds_is_rounded = !exact_lds_,
                     .totals = {.dispatches = 1,
                                .nanoseconds = duration(),
                                .grid_workgroups = grid_workgroups()},
                     // Older profilers give only the product.
                     .shape = size_[1] ? std::optional(shape) : std::nullopt});
  }

  CsvTable table_;
  Agents agents_;
  Agent only_agent_;
  const Column name_ = table_.column({name_column});
  const Axes size_ = axes("wgr", "workgroupsize");
  const Axes grid_ = axes("grd", "gridsize");
  const Column run_ = table_.column({"guid"});
  // rocprofv3's own LDS_Block_Size leaves out the dynamic part; that of `rocpd convert` has it.
  const bool is_converted_ = run_ || table_.column({"pid"}) == 0;
  const Column exact_lds_ = is_converted_ ? table_.column({"ldsblocksize", "groupsegmentsize"})
                                          : table_.column({"groupsegmentsize"});
  const Column rounded_lds_ = table_.column({"lds", "ldsperworkgroup"});
  const Column duration_ = table_.column({"durationns"});
  const Column start_ = table_.column({"starttimestamp", "beginns"});
  const Column end_ = table_.column({"endtimestamp", "endns"});
  const Column agent_ = table_.column({"agentid"});
  const Column counter_ = table_.column({"countername"});
  const Column process_ = table_.column({"processid"});
  const Column dispatch_ = table_.column({"dispatchid"});

  Dispatches dispatches_;
  std::vector<std::string> warnings_;
  std::set<std::tuple<std::string, std::string, std::string>> seen_;
};

}  // namespace

Trace read_trace(const Bytes& file, const std::string& path) {
  if (file.starts_with(sqlite_magic)) return read_rocpd(file, path);
  if (is_compressed(file)) fail("it is compressed; unpack it, or pipe it to `--trace -`");
  if (file.starts_with(git_lfs_magic)) fail("{}", refusals::git_lfs);
  const Bytes text = as_text(file).value_or(Bytes());
  std::optional<CsvTable> table = CsvTable::find(text.view(), name_column);
  if (!table && CsvTable::find(text.view(), "sampletimestamp"))
    fail("its PC samples have no addresses; pass the code.json that rocprofv3 decodes them to");
  if (!table)
    fail(
        "it is neither a rocpd database nor a rocprof CSV file, since no line at its top has a "
        "Kernel_Name, KernelName or Hitcount column; nor is it a code.json");
  return TraceReader(std::move(*table), path).read();
}

bool is_trace(const Part& part) {
  const llvm::StringRef start = part.bytes.view().substr(0, 4096);
  return start.contains_insensitive("kernel") && CsvTable::find(start, name_column).has_value();
}

}  // namespace gfxocc
