#include "render/html/advice.hpp"

#include "gfxocc/assessment.hpp"
#include "render/data/records.hpp"
#include "render/html/blocks.hpp"
#include "render/rules/explanation.hpp"
#include "render/text/advice.hpp"
#include "render/text/cycles/words.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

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
    {"share",    [](A a) -> Cell { return a.share && *a.share >= minor_share ? share_text(*a.share) : ""; }},
    {"is_minor", [](A a) -> Cell { return a.is_minor; }},
    {"is_measured", [](A a) -> Cell { return a.share_is_measured; }},
});
// clang-format on

}  // namespace

void append_advice(std::span<const Advice> pieces, Buffer& out) {
  append_json_objects<Advice>(piece_columns, pieces, out);
}

void append_remarks(const Kernel& kernel, Buffer& out) {
  std::vector<std::string> remarks;
  if (kernel.advice && !has_advice(kernel)) remarks.push_back(describe_silence(kernel));
  if (const int count = kernel.assessment ? kernel.assessment->ignored_pieces : 0)
    remarks.push_back(formatted("{} of advice {} ignored, as you asked.", counted(count, "piece"),
                                count == 1 ? "is" : "are"));
  Cell::words(remarks).append_json(out);
}

void append_gaps(const Kernel& kernel, Buffer& out) {
  append_json_array(gaps_of(kernel), out,
                    [&](const Gap& gap) { append_json_string(gap.text, out); });
}

void write_rules(Json& json) {
  json.attributeObject("rules", [&] {
    for (const AdviceKind& kind : advice_kinds)
      json.attribute(kind.name,
                     blocks_of([&](Page& page) { write_rule(page, *advice_code_named(kind.name)); },
                               {.has_pictures = true}));
  });
}

}  // namespace gfxocc::html
