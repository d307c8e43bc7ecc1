#include "render/text/memory/words.hpp"

#include "render/text/pressure/words.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

std::string_view bound_of(const MemoryInstruction& access) {
  return access.certainty == Certainty::up_to ? "up to " : "";
}

std::string price_of(const Cure& cure, const Kernel& kernel) {
  if (cure.kind == Cure::Kind::swizzle) return "It takes no LDS, but more address arithmetic.";
  const std::string bytes = formatted("It takes {} more", counted(cure.added_bytes, "byte"));
  if (!cure.waves_per_simd) return bytes + "; give --dynamic-lds to see what that costs in waves.";
  const double now = kernel.occupancy->waves_per_simd;
  if (*cure.waves_per_simd == now) return formatted("{}, and no wave.", bytes);
  if (*cure.waves_per_simd == 0) return bytes + ", and then the kernel cannot launch.";
  return formatted("{}, and the kernel from {} waves per SIMD to {}.", bytes, now,
                   *cure.waves_per_simd);
}

}  // namespace

std::string place_of(const MemoryInstruction& access) {
  return access.location.file ? describe(access.location) : formatted("{:#x}", access.address);
}

std::string_view mark_of(const MemoryInstruction& access) {
  if (access.certainty == Certainty::sampled) return "~";
  return access.certainty == Certainty::up_to ? "≤" : "";
}

Shown ways_of(const LdsAccess& access) {
  if (access.cost->ways > 1)
    return {formatted("{}{}-way", bound_of(access), access.cost->ways), Tone::warning};
  if (access.cost->misaligned) return {"misaligned", Tone::warning};
  return {access.cost->cycles == 0 ? "no lane" : "none", Tone::good};
}

std::string describe(const Coverage& coverage) {
  return formatted(
      "{} exact, {} bounded, {} unknown{}", coverage.exact, coverage.up_to, coverage.unknown,
      coverage.not_analysed > 0 ? formatted(", {} not analysed", coverage.not_analysed) : "");
}

std::string describe_conflict(const LdsAccess& access) {
  constexpr std::array verbs{"reads", "writes", "updates"};
  const BankCost& cost = *access.cost;
  const std::string start =
      formatted("{} {} LDS", place_of(access), verbs.at(static_cast<std::size_t>(access.kind)));
  const std::string cycles =
      formatted("{}{} cycles instead of {}", bound_of(access), cost.cycles, cost.ideal_cycles);
  if (!cost.collision)
    return formatted(
        "{} misaligned, so a lane at a time: {}; each address must be a multiple of {}.", start,
        cycles, std::bit_ceil(static_cast<unsigned>(*access.width)));
  const Collision& pair = *cost.collision;
  return formatted("{} {}, {}; lanes {} and {} {}, both on bank {} (the bank rule is {}).", start,
                   ways_of(access).text, cycles, pair.lanes[0], pair.lanes[1],
                   pair.bytes_apart == 0
                       ? "have one address"
                       : formatted("are {} bytes apart", std::abs(std::int64_t{pair.bytes_apart})),
                   pair.bank, name_of(*access.evidence));
}

std::string describe(const Cure& cure, const Kernel& kernel) {
  return formatted(
      "{}: {}. That takes the array's {} from {} cycles to {}{}. {}",
      place_of({.address = cure.address, .location = cure.location}), describe_change(cure),
      cure.accesses == 1 ? "access" : formatted("{} accesses", cure.accesses), cure.cycles_before,
      cure.cycles_after,
      cure.cycles_after == cure.ideal_cycles ? ", the ideal"
                                             : formatted(" (ideal {})", cure.ideal_cycles),
      price_of(cure, kernel));
}

}  // namespace gfxocc
