#include "analysis/memory/patterns.hpp"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

namespace gfxocc::machine {
namespace {

using Offsets = llvm::SmallVector<std::int64_t, most_lanes>;

/// From the first active lane, so that addresses which wrap around stay in order.
Offsets offsets_of(const LaneAddresses& lanes) {
  Offsets offsets;
  const Word first = lanes.active == 0 ? 0 : lanes.of[std::countr_zero(lanes.active)];
  lanes.each([&](int lane) {
    offsets.push_back(std::int64_t{first} + static_cast<std::int32_t>(lanes.of[lane] - first));
  });
  return offsets;
}

}  // namespace

std::optional<std::int32_t> stride_of(const LaneAddresses& lanes) {
  Offsets steps;
  std::optional<int> last;
  lanes.each([&](int lane) {
    if (last) {
      const auto distance = static_cast<std::int32_t>(lanes.of[lane] - lanes.of[*last]);
      const int apart = lane - *last;
      steps.push_back(apart == 1 ? distance
                                 : (distance % apart == 0 ? distance / apart : INT64_MAX));
    }
    last = lane;
  });
  if (steps.empty()) return std::nullopt;
  if (!llvm::all_equal(steps)) llvm::sort(steps);
  const std::int64_t usual = steps[steps.size() / 2];
  const std::size_t count = usual == INT64_MAX ? 0 : llvm::count(steps, usual);
  if (count == steps.size()) return usual;

  Offsets gaps = offsets_of(lanes);
  llvm::sort(gaps);
  gaps.erase(llvm::unique(gaps), gaps.end());
  std::adjacent_difference(gaps.begin(), gaps.end(), gaps.begin());
  if (gaps.size() > 1 && gaps[1] <= INT32_MAX && llvm::all_equal(llvm::drop_begin(gaps)))
    return gaps[1];
  return 4 * count >= 3 * steps.size() ? std::optional<std::int32_t>(usual) : std::nullopt;
}

std::optional<RunTimeStride> stride_of(const Polynomial& address, LaneBits lanes,
                                       const Symbols& symbols) {
  const auto step_of_sum = [&](int lane) {
    return address.sum.at(lane + 1) - address.sum.at(lane);
  };
  const auto step_of = [](const Product& product, int lane) {
    return product.coefficients[lane + 1] - product.coefficients[lane];
  };
  const LaneBits with_neighbour = lanes & lanes >> 1;
  const auto alike = partition(with_neighbour, [&](int a, int b) {
    return step_of_sum(a) == step_of_sum(b) && llvm::all_of(address.products(), [&](auto& each) {
             return step_of(each, a) == step_of(each, b);
           });
  });
  const auto* usual = llvm::find_if(alike, [&](LaneBits each) {
    return 4 * std::popcount(each) >= 3 * std::popcount(with_neighbour);
  });
  if (usual == alike.end()) return std::nullopt;

  const int lane = std::countr_zero(*usual);
  RunTimeStride stride{static_cast<std::int32_t>(step_of_sum(lane))};
  for (const Product& product : address.products()) {
    if (step_of(product, lane) == 0) continue;
    const auto factors = symbols.factorise(product.factor.name).value_or(Symbols::Factors());
    stride.parts.push_back(
        {static_cast<std::int32_t>(step_of(product, lane) * factors.constant), factors.monomial});
  }
  // The order of names differs from trace to trace.
  llvm::sort(stride.parts, [](const auto& a, const auto& b) {
    return a.times != b.times ? a.times < b.times : a.bytes < b.bytes;
  });
  return stride;
}

llvm::SmallVector<LaneBits, 8> rows_of(const Polynomial& address, LaneBits lanes) {
  llvm::SmallVector<LaneBits, 8> rows;
  for (; lanes != 0; lanes &= ~rows.back()) {
    LaneBits& row = rows.emplace_back(lanes);
    for (const Product& each : address.products())
      row &= lanes_where(lanes >> 32 == 0 ? 32 : most_lanes,
                         [&, own = each.coefficients[std::countr_zero(lanes)]](int lane) {
                           return each.coefficients[lane] == own;
                         });
  }
  return rows;
}

Footprint footprint_of(const LaneAddresses& lanes, int width) {
  Offsets starts = offsets_of(lanes);
  if (!llvm::is_sorted(starts)) llvm::sort(starts);
  constexpr int shift = std::countr_zero(unsigned{segment_bytes});
  std::int64_t end = INT64_MIN / 2;
  Footprint footprint;
  for (const std::int64_t start : starts) {
    const std::int64_t last_counted = (end - 1) >> shift;
    footprint.bytes += static_cast<int>(start + width - std::max(start, end));
    end = start + width;
    footprint.segments +=
        static_cast<int>(((end - 1) >> shift) - std::max((start >> shift) - 1, last_counted));
  }
  return footprint;
}

}  // namespace gfxocc::machine
