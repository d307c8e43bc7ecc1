// What is known of a kernel's spills of vector registers. SGPRs in lanes cost too little to advise
// on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advise/subject.hpp"

namespace gfxocc::advising {

struct Spilling {
  bool to_scratch = true;  ///< Otherwise to AGPRs.
  bool only_in_callees = false;
  double runs = 1;
  int count = 0;  ///< Instructions in a trip of the worst loop, or in all. Without code, registers.
  Location location;
  std::optional<std::uint64_t> address;
  std::optional<int> demand;
  std::optional<RegisterCap> cap;
  std::optional<RegisterRole> mostly;

  std::string finding;
  std::vector<std::string> evidence;

  /// Calls and unoptimised builds spill under any cap.
  bool is_for_want_of_registers = false;
};

std::optional<Spilling> spilling_of(const Subject& s);

/// The registers that the compiler may take under a bound and a minimum of waves.
int vgprs_allowed(const Subject& s, int bound, int min_waves = 1);

/// The one setting for all instantiations of its template, if that raises this kernel's cap.
std::optional<SourceChange> relief_for_all(const Subject& s, const Spilling& spilling);

/// Lower bounds that would raise the cap and may fit the launch, the largest first.
std::vector<int> lower_bounds(const Subject& s);

}  // namespace gfxocc::advising
