// The quick ways to a trip's cycles, against the run that takes every step as an event.
#include "analysis/cycles/simd.hpp"

#include <gtest/gtest.h>

#include <random>

namespace gfxocc::machine {
namespace {

Price random_price(std::mt19937& random, bool has_dependencies) {
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  Price price{.issue = {.hold = 4}};
  switch (up_to(12)) {
    case 1:
      price.issue.scalar = 4;
      break;
    case 2:
      price.issue = {.hold = 4, .valu = 8, .matrix = 8 * up_to(4), .awaits_matrix = true};
      break;
    case 3:
      price = {price.issue, 0, 16, static_cast<float>(256 * up_to(8)), 800, Counter::vector};
      break;
    case 4:
      price = {price.issue, static_cast<float>(8 * up_to(8)), 0, 0, 56, Counter::lds};
      break;
    case 5:
      price.is_wait = true;
      price.leaves[up_to(2) == 1 ? Counter::vector : Counter::lds] = up_to(3) - 1;
      break;
    case 6:
      price.issue = {.hold = 4 * (up_to(4) - 1), .joins_waves = up_to(4) == 1};
      break;
    default:
      price.issue.valu = 4 * up_to(2);
      price.issue.result_latency = has_dependencies ? 12 : 0;
      price.reads_from = has_dependencies ? up_to(3) - 1 : 0;
  }
  return price;
}

TEST(Simd, AQuickOrRememberedRunGivesTheSameCyclesAndTheBoundHolds) {
  std::mt19937 random(7);
  for (int round = 0; round < 60; ++round) {
    const bool has_dependencies = round % 3 == 0;
    std::vector<Price> trip(5 + (random() % 60));
    for (Price& price : trip) price = random_price(random, has_dependencies);
    Residents residents{.waves = 4, .workgroup_waves = 2, .sharers = 4};
    SharedUnits shared{.simds = 4};
    // Each run differs from the last in one thing, which a remembered result must not hide.
    for (int change = 0; change < 8; ++change) {
      if (change == 3)
        residents.waves = 1 + static_cast<int>(random() % 10);
      else if (change == 5)
        shared.bytes_in_flight = 4096;
      else
        trip[random() % trip.size()] = random_price(random, has_dependencies);
      const double in_full = run_simd(trip, residents, shared).per_trip;
      EXPECT_EQ(cycles_per_trip(trip, residents, shared), in_full) << round << " " << change;
      EXPECT_LE(least_cycles_per_trip(trip, residents), in_full);
    }
  }
}

}  // namespace
}  // namespace gfxocc::machine
