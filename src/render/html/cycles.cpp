#include "render/html/cycles.hpp"

#include <cmath>

#include "render/data/records.hpp"
#include "render/html/frame.hpp"
#include "render/text/cycles/words.hpp"
#include "render/text/pressure/words.hpp"

namespace gfxocc::html {
namespace {

/// Enough digits for the smallest instruction of a long trip, and few enough to pack well.
double rounded_share(double share) { return std::round(share * 1e6) / 1e6; }

using Step = const InstructionCycles&;
using Line = const LineCycles&;
using Awaited = const AwaitedAccess&;

// clang-format off
constexpr auto line_share_columns = std::to_array<Column<LineCycles>>({
    {"at",    [](Line l) -> Cell { return describe(l.location); }},
    {"share", [](Line l) -> Cell { return rounded_share(l.share); }},
});

constexpr auto awaited_columns = std::to_array<Column<AwaitedAccess>>({
    {"address",     [](Awaited a) -> Cell { return a.address; }},
    {"at",          [](Awaited a) -> Cell { return describe(a.location); }},
    {"trips_ahead", [](Awaited a) -> Cell { return a.trips_ahead; }},
});
// clang-format on

void write_trip_instructions(Json& json, const std::vector<InstructionCycles>& all) {
  // clang-format off
  const std::vector<Field> fields{
      field_of("address", all, [](Step i) -> Cell { return i.address; }),
      field_of("at",      all, [](Step i) -> Cell { return describe(i.location); }),
      field_of("share",   all, [](Step i) -> Cell { return rounded_share(i.share); }),
      field_of("waiting", all, [](Step i) -> Cell { return rounded_share(i.waiting); }),
  };
  // clang-format on
  json.attribute("length", all.size());
  write_frame(json, "instructions", fields, all.size(), 1);
}

}  // namespace

void write_trip_margins(Json& json, const Cycles& cycles) {
  json.attribute("basis", cycles.profile ? "measured" : "estimated");
  json.attribute("is_loop", cycles.is_loop);
  json.attribute("per_trip", cycles.per_trip);
  write_trip_instructions(json, cycles.instructions);
  write_attribute(json, "lines", [&](Buffer& out) {
    append_json_objects<LineCycles>(line_share_columns, cycles.lines, out);
  });
  write_objects(json, "waits", cycles.waits, [&](const WaitCycles& wait) {
    json.attribute("address", wait.address);
    json.attribute("at", json_text(describe(wait.location)));
    json.attribute("share", rounded_share(wait.share));
    json.attribute("counter", json_text(label_of(wait.counter)));
    for (const auto& [key, list] : {std::pair("loads", &wait.loads), {"stores", &wait.stores}})
      write_attribute(json, key, [&](Buffer& out) {
        append_json_objects<AwaitedAccess>(awaited_columns, *list, out);
      });
  });
}

}  // namespace gfxocc::html
