#include "render/html/details.hpp"

#include "analysis/cross_reference/cross_reference.hpp"
#include "gfxocc/assessment.hpp"
#include "gfxocc/code_change.hpp"
#include "gfxocc/source.hpp"
#include "render/columns/kernel.hpp"
#include "render/html/advice.hpp"
#include "render/html/blocks.hpp"
#include "render/html/listing.hpp"
#include "render/text/code_changes.hpp"
#include "render/text/cycles/trip.hpp"
#include "render/text/memory/accesses.hpp"
#include "render/text/pressure/findings.hpp"
#include "render/text/pressure/words.hpp"

namespace gfxocc::html {
namespace {

constexpr std::size_t most_listings = 50;
/// A listing that takes the page past this many instructions is its last.
constexpr std::size_t most_listed_instructions = 200'000;
/// Browsers cannot scroll through much more.
constexpr std::size_t longest_listing = 800'000;
/// Each takes tens of kilobytes once unpacked, and a browser holds them all.
constexpr std::size_t most_details = 2000;
constexpr int outline_points = 400;

/// Both sides of the first rows, as they were read again.
struct Rereading {
  std::vector<std::optional<Kernel>> after;
  std::vector<std::optional<Kernel>> before;
};

Rereading reread_first(const Origin& origin, const Contents& contents) {
  // A plain scan of a library has no rows that matter more than others, and is to be quick.
  const bool is_chosen = origin.command != "scan" || contents.kernels.size() <= most_listings;
  if (!origin.reread || !is_chosen) return {};
  std::vector<const Kernel*> after;
  std::vector<const Kernel*> before;
  for (std::size_t row = 0; row < std::min(contents.kernels.size(), most_listings); ++row) {
    after.push_back(&contents.kernels[row]);
    before.push_back(contents.before(row));
  }
  PressureOptions all{.memory = MemoryDepth::lanes, .cross_reference = true, .cycles = true};
  request_curves(all);
  all.depth = PressureDepth::instructions;
  all.read_source = origin.quotes_source;
  return {origin.reread(after, all), origin.reread(before, {.depth = PressureDepth::instructions})};
}

void write_outline(Json& json, const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  const std::vector<CurvePoint>& curve = pressure.curve;
  json.attribute("length", pressure.instruction_count);
  json.attribute("budget", budget_of(pressure));
  json.attributeObject("points", [&] {
    const auto write_series = [&](std::string_view key, auto member) {
      json.attributeArray(key, [&] {
        for (const CurvePoint& point : curve) json.value(point.*member);
      });
    };
    write_series("total_vgprs", &CurvePoint::total_vgprs);
    write_series("sgprs", &CurvePoint::sgprs);
    write_series("loop_depth", &CurvePoint::loop_depth);
    json.attributeArray("at", [&] {
      for (const CurvePoint& point : curve)
        json.value(json_text(
            describe(pressure, point.line < 0 ? Location() : pressure.lines[point.line].location,
                     {point.address, point.address})));
    });
  });
  json.attributeArray("spills", [&] {
    for (const Spill& spill : spills_of(kernel)) {
      if (spill.callee) continue;
      for (const std::uint64_t address : {spill.addresses.first, spill.addresses.last})
        json.object([&] {
          const auto point = std::ranges::lower_bound(curve, address, {}, &CurvePoint::address);
          json.attribute("point", std::min(point, curve.end() - 1) - curve.begin());
          json.attribute("at", json_text(describe(pressure, spill.location, spill.addresses)));
          json.attribute("kind", json_text(name_of(spill.kind)));
        });
    }
  });
}

void write_reports(Json& json, const Kernel& kernel, const Change* change) {
  if (kernel.pressure && kernel.pressure->at)
    json.attribute("pressure", blocks_of([&](Page& page) { write_findings(page, kernel); }));
  if (kernel.memory)
    json.attribute("memory", blocks_of([&](Page& page) { write_accesses(page, kernel); }));
  if (kernel.cycles)
    json.attribute("cycles", blocks_of([&](Page& page) { write_trip(page, kernel); },
                                       {.has_all_rows = false}));
  if (change != nullptr && (change->code || change->has_hot_code()))
    json.attribute("change",
                   blocks_of([&](Page& page) { write_code_changes(page, {change, 1}, 0); }));
}

class DetailWriter {
 public:
  DetailWriter(Json& json, const Origin& origin, const Contents& contents)
      : json_(json), origin_(origin), contents_(contents), again_(reread_first(origin, contents)) {}

  void write() {
    if (origin_.reread) json_.attribute("rows_read_again", again_.after.size());
    json_.attributeArray("details", [&] {
      for (std::size_t row = 0; row < std::min(contents_.kernels.size(), most_details); ++row)
        json_.object([&] { write_row(row); });
    });
    if (origin_.on_quoted && !quoted_files_.empty()) origin_.on_quoted(quoted_files_);
  }

 private:
  void write_row(std::size_t row) {
    const bool is_reread = row < again_.after.size() && again_.after[row];
    const Kernel& kernel = is_reread ? *again_.after[row] : contents_.kernels[row];
    const Change* change = contents_.before(row) != nullptr ? contents_.changes[row] : nullptr;
    write_reports(json_, kernel, change);
    if (kernel.quoted)
      for (const SourceText& line : kernel.quoted->lines)
        if (!line.text.empty()) quoted_files_.insert(line.location.file->name);
    if (!kernel.pressure || kernel.pressure->curve.empty()) return;

    const std::size_t length = kernel.pressure->instructions.size();
    if (is_reread) {
      if (!contents_.kernels[row].advice && kernel.advice) {
        write_attribute(json_, "advice",
                        [&](Buffer& out) { append_advice(pieces_of(kernel, true), out); });
        write_attribute(json_, "remarks", [&](Buffer& out) { append_remarks(kernel, out); });
        write_attribute(json_, "gaps", [&](Buffer& out) { append_gaps(kernel, out); });
      }
      write_attribute(json_, "notes", [&](Buffer& out) { append_notes(kernel, out); });
      json_.attribute("is_left_out", listed_ >= most_listed_instructions);
    }
    if (!is_reread || listed_ >= most_listed_instructions || length > longest_listing)
      return json_.attributeObject("outline", [&] { write_outline(json_, kernel); });
    listed_ += length;
    json_.attributeObject("listing", [&] {
      write_listing(json_, kernel);
      const CrossReference& code = *kernel.cross_reference;
      write_source(json_, origin_.quotes_source ? &code : nullptr);
      if (origin_.quotes_source)
        for (const SourceExcerpt& each : code.source) quoted_files_.insert(each.first.file->name);
      if (const std::optional<Kernel>& old = again_.before[row]; old && old->pressure)
        write_old_side(json_, *old->pressure, change->code.get());
    });
  }

  Json& json_;
  const Origin& origin_;
  const Contents& contents_;
  Rereading again_;
  std::size_t listed_ = 0;
  std::set<std::string> quoted_files_;
};

}  // namespace

void request_curves(PressureOptions& options) {
  options.depth = PressureDepth::peaks;
  options.curve_points = outline_points;
  options.read_source = true;
}

void write_details(Json& json, const Origin& origin, const Contents& contents) {
  DetailWriter(json, origin, contents).write();
}

}  // namespace gfxocc::html
