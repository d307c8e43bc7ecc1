//     75 ┤      ▂▅███████▇
//        │    ▃███████████
//      0 ┤▁▂▄█████████████▃▂▁
//   loop        1111111111
#include "render/text/pressure/pictures.hpp"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "gfxocc/source.hpp"
#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

constexpr int curve_rows = 6;
constexpr int steps_per_row = 8;

template <class Draw>
std::string strip(const Pressure& pressure, std::string label, Draw draw) {
  for (const CurvePoint& point : pressure.curve) label += draw(point);
  return llvm::StringRef(label).rtrim().str();
}

std::string bar_row(const Pressure& pressure, int row) {
  constexpr std::array<std::string_view, steps_per_row + 1> bars{" ", "▁", "▂", "▃", "▄",
                                                                 "▅", "▆", "▇", "█"};
  const int top = std::max(pressure.peak.total_vgprs, 1);
  const bool has_label = row == 0 || row == curve_rows - 1;
  const std::string label =
      has_label ? formatted("{:>5} ┤", row == 0 ? 0 : top) : formatted("{:>5} │", "");
  return strip(pressure, label, [&](const CurvePoint& point) {
    const int height = ceil_div(point.total_vgprs * curve_rows * steps_per_row, top);
    return bars.at(std::clamp(height - (row * steps_per_row), 0, steps_per_row));
  });
}

std::string counts_of(const Pressure& pressure, auto vgprs, auto agprs, auto avgprs, auto sgprs) {
  std::string text = formatted("{:>5}", vgprs);
  if (pressure.peak.agprs > 0) text += formatted("{:>6}", agprs);
  if (pressure.peak.avgprs > 0) text += formatted("{:>7}", avgprs);
  return text + formatted("{:>6}", sgprs);
}

}  // namespace

std::vector<Shown> curve_picture(const Pressure& pressure) {
  std::vector<Shown> lines;
  for (int row = curve_rows; row-- > 0;) lines.emplace_back(bar_row(pressure, row));
  if (std::ranges::any_of(pressure.curve, &CurvePoint::loop_depth))
    lines.emplace_back(strip(pressure, " loop  ",
                             [](const CurvePoint& point) {
                               return " 123456789+"[std::min<int>(point.loop_depth, 10)];
                             }),
                       Tone::faint);
  if (std::ranges::any_of(pressure.curve, &CurvePoint::spills))
    lines.emplace_back(strip(pressure, "spill  ",
                             [](const CurvePoint& point) { return point.spills ? '^' : ' '; }),
                       Tone::warning);
  return lines;
}

std::vector<Shown> annotated_listing(const Kernel& kernel) {
  const Pressure& pressure = *kernel.pressure;
  std::vector<Shown> lines;
  lines.emplace_back(formatted("{:>9} {}", pressure.before_allocation ? "NUMBER" : "ADDRESS",
                               counts_of(pressure, "VGPR", "AGPR", "AVGPR", "SGPR")),
                     Tone::faint);
  std::string last_line;
  for (const InstructionPressure& each : pressure.instructions) {
    if (std::string line = describe(each.location); line != last_line) {
      last_line = line;
      const SourceText* source = kernel.quoted ? kernel.quoted->find(each.location) : nullptr;
      if (source != nullptr && !source->text.empty()) line += formatted("  {}", source->text);
      lines.emplace_back("; " + line, Tone::faint);
    }
    Shown& shown = lines.emplace_back(formatted(
        "{:>9} {}  {}", describe(pressure, {each.address, each.address}),
        counts_of(pressure, each.live.vgprs, each.live.agprs, each.live.avgprs, each.live.sgprs),
        each.text));
    if (each.spill)
      shown = {formatted("{}  ← spill ({})", shown.text, name_of(*each.spill)), Tone::warning};
    if (each.address == pressure.at->address) shown = {shown.text + "  ← peak", Tone::strong};
  }
  return lines;
}

}  // namespace gfxocc
