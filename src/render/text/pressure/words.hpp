#pragma once

#include <string>

#include "gfxocc/loops.hpp"
#include "gfxocc/pressure.hpp"

namespace gfxocc {

/// "gemm.hip:55"; empty if there is no line.
std::string describe(const Location& location);

/// "0x1a40" or "0x1a40-0x1b00"; in MIR, "#12".
std::string describe(const Pressure& pressure, AddressRange addresses);

/// The line if there is one, and else the addresses.
std::string describe(const Pressure& pressure, const Location& location, AddressRange addresses);

/// Its line, or else its address; and its function, if that is a callee.
std::string describe(const LoopFacts& loop);

struct RoleWords {
  std::string_view one;
  std::string_view many;
};
RoleWords role_words(RegisterRole role);

/// Where the peak is, which must be known.
std::string describe_peak_site(const Pressure& pressure);

/// LLVM's debug line: `VGPRs: 0 AGPRs: 0(O8), SGPRs: 0(O10), LVGPR WT: 0, LSGPR WT: 0 -> Occ: 8`.
std::string scheduler_line(const SchedulerPressure& counts);

}  // namespace gfxocc
