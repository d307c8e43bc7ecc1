#include "render/text/pressure/words.hpp"

#include "support/format.hpp"

namespace gfxocc {

std::string describe(const Location& location) {
  return location.file ? formatted("{}:{}", location.file->name, location.line) : "";
}

std::string describe(const Pressure& pressure, AddressRange addresses) {
  const auto one = [&](std::uint64_t address) {
    return pressure.before_allocation ? formatted("#{}", address) : formatted("{:#x}", address);
  };
  return addresses.first == addresses.last ? one(addresses.first)
                                           : one(addresses.first) + "-" + one(addresses.last);
}

std::string describe(const Pressure& pressure, const Location& location, AddressRange addresses) {
  return location.file ? describe(location) : describe(pressure, addresses);
}

std::string describe(const LoopFacts& loop) {
  const std::string place =
      loop.location.file ? describe(loop.location) : formatted("{:#x}", loop.address);
  return loop.callee ? formatted("{} in {}", place, loop.callee.view()) : place;
}

RoleWords role_words(RegisterRole role) {
  constexpr std::array<RoleWords, all_roles.size()> words{{{"accumulator", "accumulators"},
                                                           {"loop invariant", "loop invariants"},
                                                           {"constant", "constants"},
                                                           {"address", "addresses"},
                                                           {"loaded", "loaded values"},
                                                           {"other", "other values"}}};
  return words.at(static_cast<std::size_t>(role));
}

std::string describe_peak_site(const Pressure& pressure) {
  const PeakSite& at = *pressure.at;
  return describe(pressure, at.frames.front().location, {at.address, at.address});
}

std::string scheduler_line(const SchedulerPressure& counts) {
  return formatted(
      "VGPRs: {} AGPRs: {}(O{}), SGPRs: {}(O{}), LVGPR WT: {}, LSGPR WT: {} -> Occ: {}",
      counts.vgprs, counts.agprs, counts.waves_by_vgprs, counts.sgprs, counts.waves_by_sgprs,
      counts.vector_tuple_weight, counts.scalar_tuple_weight, counts.waves);
}

}  // namespace gfxocc
