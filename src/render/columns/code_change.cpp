#include "render/columns/code_change.hpp"

#include "gfxocc/code_change.hpp"
#include "render/columns/located.hpp"
#include "render/columns/loop.hpp"
#include "render/columns/memory.hpp"

namespace gfxocc {
namespace {

using namespace located;

/// One side of a change, which is null where the row does not have it.
template <auto Side, auto Append, class Row = decltype(owner_of(Side))>
constexpr Column<Row> side(std::string_view key) {
  return {.key = key,
          .append_json = [](const Row& row, Buffer& out) { Append(*(row.*Side), out); },
          .has = [](const Row& row) { return static_cast<bool>(row.*Side); }};
}

// clang-format off
constexpr std::array total_columns{field<&CodeTotals::peak>("peak"), field<&CodeTotals::demand>("demand")};

constexpr auto line_columns = std::to_array<Column<LineFacts>>({
    file<LineFacts>, line<LineFacts>,
    field<&LineFacts::total_vgprs>("total_vgprs"), field<&LineFacts::registers>("registers"),
    {.key = "spills", .append_json = [](const LineFacts& l, Buffer& out) { append_spill_counts(l.spills, out); }},
});

void append_totals(const CodeTotals& row, Buffer& out) { append_json_object<CodeTotals>(total_columns, row, out); }
void append_line(const LineFacts& row, Buffer& out) { append_json_object<LineFacts>(line_columns, row, out); }
void append_loop(const LoopFacts& row, Buffer& out) { append_json_object(loop_columns(), row, out); }
void append_access(const LdsAccess& row, Buffer& out) { append_json_object(lds_access_columns(), row, out); }

constexpr std::array line_sides{side<&LineChange::before, append_line>("before"), side<&LineChange::after, append_line>("after")};
constexpr std::array loop_sides{side<&LoopChange::before, append_loop>("before"), side<&LoopChange::after, append_loop>("after")};
constexpr std::array conflict_sides{side<&ConflictChange::before, append_access>("before"), side<&ConflictChange::after, append_access>("after")};

constexpr auto columns = std::to_array<Column<CodeChange>>({
    {.key = "before", .append_json = [](const CodeChange& c, Buffer& out) { append_totals(c.before, out); }},
    {.key = "after", .append_json = [](const CodeChange& c, Buffer& out) { append_totals(c.after, out); }},
    {.key = "lines", .append_json = [](const CodeChange& c, Buffer& out) { append_list(line_sides, c.lines, out); }},
    {.key = "loops", .append_json = [](const CodeChange& c, Buffer& out) { append_list(loop_sides, c.loops, out); }},
    {.key = "conflicts", .append_json = [](const CodeChange& c, Buffer& out) { append_list(conflict_sides, c.conflicts, out); }},
});
// clang-format on

}  // namespace

void append_code_change(const Change& change, Buffer& out) {
  append_json_object<CodeChange>(columns, *change.code, out);
}

}  // namespace gfxocc
