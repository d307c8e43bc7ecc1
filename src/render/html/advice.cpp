#include "render/html/advice.hpp"

#include "gfxocc/assessment.hpp"
#include "render/data/records.hpp"
#include "render/text/advice.hpp"
#include "render/text/pressure/words.hpp"

namespace gfxocc::html {
namespace {

using A = const Advice&;

// clang-format off
constexpr auto piece_columns = std::to_array<Column<Advice>>({
    {"code",     [](A a) -> Cell { return name_of(a.code); }},
    {"basis",    [](A a) -> Cell { return name_of(a.basis); }},
    {"at",       [](A a) -> Cell { return describe(a.location); }},
    {"address",  [](A a) { return a.address ? Cell(*a.address) : Cell(); }},
    {"finding",  [](A a) -> Cell { return std::string_view(a.finding); }},
    {"remedy",   [](A a) -> Cell { return std::string_view(a.remedy); }},
    {"edit",     [](A a) -> Cell { return std::string_view(a.edit); }},
    {"outcome",  [](A a) -> Cell { return std::string_view(a.outcome); }},
    {"evidence", [](A a) { return Cell::words(a.evidence); }},
    {"saves",    [](A a) -> Cell { return a.share ? describe_share(a) : ""; }},
    {"is_minor", [](A a) -> Cell { return a.is_minor; }},
});
// clang-format on

}  // namespace

void append_advice(std::span<const Advice> pieces, Buffer& out) {
  append_json_objects<Advice>(piece_columns, pieces, out);
}

void append_remarks(const Kernel& kernel, Buffer& out) {
  std::vector<std::string> remarks;
  if (kernel.advice && !has_advice(kernel)) remarks.push_back(describe_silence(kernel));
  for (const Gap& gap : gaps_of(kernel)) remarks.push_back(gap.text);
  Cell::words(remarks).append_json(out);
}

}  // namespace gfxocc::html
