#include "read/logs/trace.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MathExtras.h>

#include <map>
#include <set>

#include "read/logs/csv_table.hpp"
#include "read/refusals.hpp"
#include "support/bounds.hpp"
#include "support/csv_input.hpp"
#include "support/input_error.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using Column = CsvTable::Column;
constexpr std::string_view name_column = "kernelname";

struct Agent {
  const Target* chip = nullptr;
  const Product* product = nullptr;
};

/// rocprofv3 writes PID_agent_info.csv beside its other files. Keys are as the trace spells them.
std::map<std::string, Agent, std::less<>> agents_beside(llvm::StringRef path) {
  std::map<std::string, Agent, std::less<>> agents;
  if (!path.consume_back("kernel_trace.csv") && !path.consume_back("counter_collection.csv"))
    return agents;
  const std::string agent_path = path.str() + "agent_info.csv";
  if (!llvm::sys::fs::is_regular_file(agent_path)) return agents;
  const Bytes text = as_text(Bytes::map_file(agent_path)).value_or(Bytes());
  std::optional<CsvTable> table = CsvTable::find(text.view(), "nodeid");
  while (table && table->next_row()) {
    Agent agent{find_target(table->text(table->column({"name"}))),
                find_product(table->text(table->column({"productname"})))};
    // A partitioned GPU has fewer CUs than its product.
    if (agent.product != nullptr &&
        table->count(table->column({"cucount"}), INT32_MAX) != agent.product->compute_units)
      agent.product = nullptr;
    const std::string node(table->text(table->column({"logicalnodeid", "nodeid"})));
    agents[node] = agents["Agent " + node] = agent;
  }
  return agents;
}

std::string without_descriptor_suffix(llvm::StringRef name) {
  for (const llvm::StringRef suffix : {" [clone .kd]", " (.kd)", ".kd"}) name.consume_back(suffix);
  return name.str();
}

class TraceReader {
 public:
  TraceReader(CsvTable table, const std::string& path)
      : table_(std::move(table)), agents_(agents_beside(path)) {
    if (!size_[0])
      fail(
          "it has no column with the workgroup size (Workgroup_Size or wgr); pass the kernel "
          "trace, not the statistics");
  }

  Trace read() && {
    while (table_.next_row()) read_dispatch();
    if (trace_.launches.empty()) fail("it lists no kernel dispatches");
    if (!has_times_)
      for (TracedLaunch& launch : trace_.launches) launch.totals.nanoseconds.reset();
    return std::move(trace_);
  }

 private:
  using Axes = std::array<Column, 3>;

  [[nodiscard]] Axes axes(std::string_view old_name, const std::string& name) const {
    return {table_.column({name + "x", name, old_name}), table_.column({name + "y"}),
            table_.column({name + "z"})};
  }

  [[nodiscard]] std::optional<std::int64_t> grid_workgroups() const {
    std::uint64_t workgroups = 1;
    for (const auto [grid, size] : llvm::zip(grid_, size_)) {
      const std::optional<std::int64_t> items = grid ? parse_cell_count(table_.text(grid)) : 1;
      if (!items || !grid_[0]) return std::nullopt;
      workgroups = llvm::SaturatingMultiply(
          workgroups, llvm::divideCeil(*items, table_.count(size, INT32_MAX).value_or(1)));
    }
    return std::min<std::uint64_t>(workgroups, INT64_MAX);
  }

  double duration() {
    const auto cell = [&](Column column) { return parse_cell_count(table_.text(column)); };
    if (const auto given = cell(duration_)) return static_cast<double>(*given);
    if (const auto start = cell(start_), end = cell(end_); start && end >= start)
      return static_cast<double>(*end - *start);
    if (std::exchange(has_times_, false))
      trace_.warnings.push_back(
          start_ ? formatted("line {} has no usable time ('{}' to '{}'; spreadsheets round long "
                             "numbers), so kernels are ranked by dispatches",
                             table_.line(), table_.text(start_), table_.text(end_))
                 : "it has no times, so kernels are ranked by dispatches");
    return 0;
  }

  void read_dispatch() {
    // A counter file has a row for each counter of a dispatch.
    if (counter_ && dispatch_ &&
        !seen_.emplace(table_.text(process_), table_.text(dispatch_)).second)
      return;
    std::int64_t size = 1;
    for (const Column axis : size_) size *= table_.count(axis, 1 << 16).value_or(1);
    if (size < 1 || size > largest_workgroup_size || table_.text(name_).empty())
      fail("line {} is no dispatch: it has no kernel name or no workgroup size", table_.line());

    const auto agent = agents_.find(table_.text(agent_));
    TracedLaunch launch{
        .name = without_descriptor_suffix(table_.text(name_)),
        .chip = agent != agents_.end() ? agent->second.chip : nullptr,
        .product = agent != agents_.end() ? agent->second.product : nullptr,
        .workgroup_size = static_cast<int>(size),
        .lds_bytes = table_.count(exact_lds_ ? exact_lds_ : rounded_lds_, INT32_MAX),
        .lds_is_rounded = !exact_lds_};
    const auto [position, is_new] =
        positions_.try_emplace({launch.name, launch.chip, launch.workgroup_size, launch.lds_bytes},
                               trace_.launches.size());
    if (is_new) trace_.launches.push_back(std::move(launch));
    trace_.launches[position->second].totals.add(
        {.dispatches = 1, .nanoseconds = duration(), .grid_workgroups = grid_workgroups()});
  }

  CsvTable table_;
  std::map<std::string, Agent, std::less<>> agents_;
  const Column name_ = table_.column({name_column});
  const Axes size_ = axes("wgr", "workgroupsize");
  const Axes grid_ = axes("grd", "gridsize");
  // LDS_Block_Size, in the newest files, leaves out the dynamic part, so it tells nothing new.
  const Column exact_lds_ = table_.column({"groupsegmentsize"});
  const Column rounded_lds_ = table_.column({"lds", "ldsperworkgroup"});
  const Column duration_ = table_.column({"durationns"});
  const Column start_ = table_.column({"starttimestamp", "beginns"});
  const Column end_ = table_.column({"endtimestamp", "endns"});
  const Column agent_ = table_.column({"agentid"});
  const Column counter_ = table_.column({"countername"});
  const Column process_ = table_.column({"processid"});
  const Column dispatch_ = table_.column({"dispatchid"});

  Trace trace_;
  bool has_times_ = true;
  std::set<std::pair<std::string, std::string>> seen_;
  std::map<std::tuple<std::string, const Target*, int, std::optional<ByteCount>>, std::size_t>
      positions_;
};

}  // namespace

Trace read_trace(const std::string& path) {
  const Bytes file = path == "-" ? Bytes::read_standard_input() : Bytes::map_file(path);
  if (file.starts_with(sqlite_magic)) fail("{}", refusals::rocpd);
  if (file.starts_with(git_lfs_magic)) fail("{}", refusals::git_lfs);
  const Bytes text = as_text(file).value_or(Bytes());
  std::optional<CsvTable> table = CsvTable::find(text.view(), name_column);
  if (!table)
    fail(
        "it is not a rocprof CSV file, since no line at its top has a Kernel_Name or KernelName "
        "column");
  return TraceReader(std::move(*table), path).read();
}

bool is_trace(const Part& part) {
  const llvm::StringRef start = part.bytes.view().substr(0, 4096);
  return start.contains_insensitive("kernel") && CsvTable::find(start, name_column).has_value();
}

}  // namespace gfxocc
