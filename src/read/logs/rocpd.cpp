// Each profiled process has its own tables, whose names end in its UUID. Where databases were
// merged, ids are unique only together with the `guid` column.
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "read/logs/database.hpp"
#include "read/logs/dispatches.hpp"
#include "support/bounds.hpp"
#include "support/demangle.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

using Row = Database::Row;
using Id = std::pair<std::string, std::optional<std::int64_t>>;

Id id_of(const Row& row, int column) { return {std::string(row.text(0)), row.count(column)}; }

class RocpdReader {
 public:
  RocpdReader(const Bytes& file, const std::string& path) : database_(file, path) {
    database_.for_each_row("SELECT name, type FROM sqlite_master", [&](const Row& row) {
      if (row.text(1) == "table") tables_.emplace(row.text(0));
    });
    if (database_.may_lack_log())
      warnings_.emplace_back(
          "its latest dispatches may be in a -wal file, which is read only if the database is "
          "passed by name");
  }

  Trace read() && {
    if (!for_each_row("rocpd_info_kernel_symbol", "guid, id, kernel_name, display_name",
                      std::bind_front(&RocpdReader::read_symbol, this)))
      fail(
          "it is an SQLite database, but lacks the tables of rocprofv3's rocpd; pass the "
          "*_results.db of rocprofv3, or the CSV file of another rocprof");
    for_each_row("rocpd_info_agent",
                 "guid, id, name, product_name, "
                 "iif(json_valid(extdata), json_extract(extdata, '$.cu_count'), NULL) AS cu_count",
                 [&](const Row& row) {
                   agents_[id_of(row, 1)] = agent_of(row.text(2), row.text(3), row.count(4));
                 });
    for_each_row("rocpd_kernel_dispatch",
                 "guid, kernel_id, agent_id, [start], [end], group_segment_size, workgroup_size_x, "
                 "workgroup_size_y, workgroup_size_z, grid_size_x, grid_size_y, grid_size_z",
                 std::bind_front(&RocpdReader::read_dispatch, this));
    return std::move(dispatches_).trace(std::move(warnings_));
  }

 private:
  /// Of all processes. False if there is no such table.
  bool for_each_row(std::string_view prefix, std::string_view columns,
                    llvm::function_ref<void(const Row&)> visit) {
    bool found = false;
    for (const std::string& table : tables_) {
      if (!table.starts_with(prefix) || table.find(']') != std::string::npos) continue;
      database_.for_each_row(formatted("PRAGMA table_xinfo([{}])", table), [&](const Row& column) {
        // Like a view, it could take any time.
        if (column.count(6) != 0)
          fail("its column {} is computed, which none of rocpd's is", column.text(1));
      });
      database_.for_each_row(formatted("SELECT {} FROM [{}]", columns, table), visit);
      found = true;
    }
    return found;
  }

  void read_symbol(const Row& row) {
    // The display name may have been truncated.
    const std::string_view name = row.text(2).empty() ? row.text(3) : row.text(2);
    symbols_[id_of(row, 1)] = {std::string(without_descriptor_suffix(name))};
  }

  std::optional<double> duration(const Row& row) {
    if (const auto start = row.count(3), end = row.count(4); start && end >= start)
      return static_cast<double>(*end - *start);
    if (std::exchange(has_times_, false))
      warnings_.emplace_back("a dispatch has no usable time, so kernels are ranked by dispatches");
    return std::nullopt;
  }

  void read_dispatch(const Row& row) {
    const auto found = symbols_.find(id_of(row, 1));
    if (found == symbols_.end() || found->second.name.empty())
      damaged(formatted("a dispatch is of kernel {}, which has no name", row.text(1)));
    Symbol& symbol = found->second;
    if (!std::exchange(symbol.is_demangled, true)) symbol.name = demangled(symbol.name);

    std::int64_t size = 1;
    std::array<int, 3> sizes{};
    std::optional<std::int64_t> workgroups = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t along = row.count(6 + axis, 1 << 16).value_or(0);
      size *= along;
      sizes.at(axis) = static_cast<int>(along);
      if (size < 1 || size > largest_workgroup_size)
        damaged(formatted("a dispatch of {} has no workgroup size", symbol.name));
      workgroups = times_axis(workgroups, row.count(9 + axis), along);
    }
    const Agent agent = agents_[id_of(row, 2)];
    dispatches_.add(
        {.name = symbol.name,
         .chip = agent.chip,
         .product = agent.product,
         .workgroup_size = static_cast<int>(size),
         .lds_bytes = row.count(5, INT32_MAX),
         .totals = {.dispatches = 1, .nanoseconds = duration(row), .grid_workgroups = workgroups},
         .shape = Shape{sizes[0], sizes[1], sizes[2]}});
  }

  /// Whole libraries are listed, of which few kernels run.
  struct Symbol {
    std::string name;
    bool is_demangled = false;
  };

  Database database_;
  std::set<std::string> tables_;
  std::map<Id, Symbol> symbols_;
  std::map<Id, Agent> agents_;
  Dispatches dispatches_;
  std::vector<std::string> warnings_;
  bool has_times_ = true;
};

}  // namespace

Trace read_rocpd(const Bytes& file, const std::string& path) {
  return RocpdReader(file, path).read();
}

}  // namespace gfxocc
