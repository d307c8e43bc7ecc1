// Both formats list the instructions in address order. A row whose instruction is `; NAME` starts a
// function, at the address of the next row. Addresses repeat between code objects, and instructions
// that never ran may be absent.
#include "read/profiles/code_profile.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include "read/logs/csv_table.hpp"
#include "support/input_error.hpp"
#include "support/json_input.hpp"

namespace gfxocc {
namespace {

constexpr std::int64_t largest_figure = std::int64_t{1} << 53;

struct ProfileRow {
  llvm::StringRef instruction;
  llvm::StringRef source;
  std::int64_t code_object = 0;
  std::int64_t address = 0;
  std::int64_t hits = 0;
  std::int64_t latency = 0;  ///< With the stall.
  std::int64_t stall = 0;
  std::int64_t idle = 0;
  std::int64_t issued_samples = 0;
  std::int64_t stalled_samples = 0;
};

class RowGrouper {
 public:
  void add(const ProfileRow& row) {
    if (llvm::StringRef name = row.instruction.trim(); name.consume_front(";")) {
      functions_.emplace_back().name = name.trim();
      return;
    }
    if (row.instruction.trim().empty()) return;
    const auto address = static_cast<std::uint64_t>(row.address);
    if (functions_.empty() || !continues(functions_.back(), row)) functions_.emplace_back();
    ProfiledFunction& function = functions_.back();
    if (function.instructions.empty()) {
      function.code_object = row.code_object;
      function.address = address;
    }
    const bool is_sampled = row.hits == 0 && row.issued_samples + row.stalled_samples > 0;
    if (is_sampled) function.kind = ProfileKind::pc_samples;
    MeasuredInstruction& each = function.instructions[address - function.address];
    each.text = row.instruction.trim();
    each.source = row.source.split(" -> ").first.trim();
    each.hits += static_cast<double>(row.hits);
    each.time += static_cast<double>(is_sampled ? row.issued_samples + row.stalled_samples
                                                : std::max(row.latency, row.stall) + row.idle);
    each.stall += static_cast<double>(is_sampled ? row.stalled_samples : row.stall);
  }

  std::vector<ProfiledFunction> functions_that_ran() && {
    std::erase_if(functions_, [](const ProfiledFunction& function) {
      return llvm::none_of(function.instructions, [](auto& each) { return each.second.time > 0; });
    });
    return std::move(functions_);
  }

 private:
  static bool continues(const ProfiledFunction& function, const ProfileRow& row) {
    return function.instructions.empty() || (function.code_object == row.code_object &&
                                             std::cmp_greater_equal(row.address, function.address));
  }

  std::vector<ProfiledFunction> functions_;
};

std::optional<CsvTable> find_table(std::string_view text) {
  std::optional<CsvTable> table = CsvTable::find(text, "hitcount");
  return table && table->column({"instruction"}) ? table : std::nullopt;
}

void read_table(CsvTable table, RowGrouper& rows) {
  const auto required = [&](std::string_view name, std::string_view heading) {
    const CsvTable::Column column = table.column({name});
    if (!column) fail("it has no {} column; use the file as the profiler wrote it", heading);
    return column;
  };
  const auto instruction = table.column({"instruction"});
  const auto source = table.column({"source"});
  const auto code_object = table.column({"codeobj"});
  const auto address = required("vaddr", "Vaddr");
  const auto hits = table.column({"hitcount"});
  const auto latency = required("latency", "Latency");
  const auto stall = required("stall", "Stall");
  const auto idle = table.column({"idle"});
  const auto figure = [&](CsvTable::Column column) {
    return table.count(column, largest_figure).value_or(0);
  };
  while (table.next_row())
    rows.add({table.text(instruction), table.text(source), figure(code_object), figure(address),
              figure(hits), figure(latency), figure(stall), figure(idle)});
}

/// A row is: instruction, 0, its number, source, code object, address, hits, latency, stall, idle,
/// and with samples also those that issued and those that stalled.
void read_json(std::string_view text, RowGrouper& rows) {
  constexpr std::size_t least_cells = 10;
  std::size_t number = 0;
  JsonObject::parse(text, "code", [&](const JsonObject& row) {
    const std::vector<JsonObject> cells = row.items();
    ++number;
    if (cells.size() < least_cells || !cells[0].as_string())
      fail("row {} of its code is not an instruction with {} fields, as rocprofv3 writes", number,
           least_cells);
    const auto figure = [&](std::size_t at) -> std::int64_t {
      const std::optional<double> value = at < cells.size() ? cells[at].as_number() : 0;
      if (!value || *value < 0 || *value > static_cast<double>(largest_figure))
        fail("in row {} of its code, field {} is not a count", number, at + 1);
      return static_cast<std::int64_t>(*value);
    };
    rows.add({*cells[0].as_string(), cells[3].as_string().value_or(""), figure(4), figure(5),
              figure(6), figure(7), figure(8), figure(9), figure(10), figure(11)});
  });
}

bool is_code_json(std::string_view start) {
  // Any of its other keys may come first.
  static const RE2 opening(
      R"(^\s*\{\s*(?:"\w+"\s*:\s*(?:"[^"]*"|\[[^\[\]]*\])\s*,\s*)*"code"\s*:\s*(?:\[\s*[\[\]]|null))");
  return RE2::PartialMatch(start, opening);
}

bool has_same_code(const ProfiledFunction& left, const ProfiledFunction& right) {
  return llvm::all_of(left.instructions, [&](const auto& each) {
    const auto other = right.instructions.find(each.first);
    return other == right.instructions.end() || other->second.text == each.second.text;
  });
}

constexpr std::size_t telling_bytes = 4096;

}  // namespace

bool CodeProfile::add_file(std::string_view text, const std::string& path) {
  RowGrouper rows;
  if (is_code_json(text.substr(0, telling_bytes)))
    read_json(text, rows);
  else if (std::optional<CsvTable> table = find_table(text))
    read_table(std::move(*table), rows);
  std::vector<ProfiledFunction> functions = std::move(rows).functions_that_ran();
  for (ProfiledFunction& function : functions) {
    function.path = path;
    add(std::move(function));
  }
  return !functions.empty();
}

void CodeProfile::add(ProfiledFunction function) {
  // Builds of one name are few. Past that many, the copies of the last ones are not added up.
  constexpr int most_builds = 64;
  auto [place, end] = places_.equal_range(function.name);
  for (int tried = 0; place != end && !function.name.empty() && tried < most_builds;
       ++place, ++tried) {
    ProfiledFunction& known = functions_[place->second];
    if (known.kind != function.kind || !has_same_code(function, known)) continue;
    for (auto& [offset, more] : function.instructions) {
      const auto [sum, is_new] = known.instructions.try_emplace(offset, more);
      if (is_new) continue;
      sum->second.hits += more.hits;
      sum->second.time += more.time;
      sum->second.stall += more.stall;
    }
    return;
  }
  places_.emplace(function.name, functions_.size());
  functions_.push_back(std::move(function));
}

bool is_code_profile(std::string_view text) {
  const llvm::StringRef start = text.substr(0, telling_bytes);
  return (start.contains("\"code\"") && is_code_json(start)) ||
         (start.contains_insensitive("hitcount") && find_table(start));
}

}  // namespace gfxocc
