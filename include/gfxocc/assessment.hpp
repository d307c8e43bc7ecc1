// How far a kernel's advice can be trusted to be all that there is to say. The fields are named as
// in the JSON; docs/advice.md says when silence is earned.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gfxocc/advise.hpp"

namespace gfxocc {

enum class AssessedAs : std::uint8_t {
  advice,      ///< Something is worth changing.
  clear,       ///< Its hot code was judged, and nothing is.
  incomplete,  ///< Nothing was found, but some of its hot code could not be judged.
};

constexpr std::string_view name_of(AssessedAs assessed) {
  constexpr std::array<std::string_view, 3> names{"advice", "clear", "incomplete"};
  return names.at(static_cast<std::size_t>(assessed));
}

/// What was not known.
enum class GapCode : std::uint8_t {
  waves,
  machine_code,
  launch_size,
  dynamic_lds,
  shape,
  arguments,
  addresses,
  hidden_code,
  budget,
  target,
};

inline constexpr auto gap_names =
    std::to_array<std::string_view>({"waves", "machine_code", "launch_size", "dynamic_lds", "shape",
                                     "arguments", "addresses", "hidden_code", "budget", "target"});

constexpr std::string_view name_of(GapCode code) {
  return gap_names.at(static_cast<std::size_t>(code));
}

struct Gap {
  GapCode code = GapCode::waves;
  std::string text;  ///< Sentences: what was not judged, and what would help.
};

/// The instantiations of one template in a code object. They share its declaration, and so
/// whatever is pasted there.
struct Instantiations {
  int count = 1;
  bool bounds_differ = false;         ///< The bound depends on the template's parameters.
  std::optional<int> largest_launch;  ///< Of those that are known.
  bool has_unknown_launch = false;
  int most_vgprs = 0;  ///< Used and spilled, by the one that needs most.
};

struct Assessment {
  // A scan gives these before it asks for advice.
  std::vector<AdviceCode> ignored_codes;
  Instantiations instantiations;

  std::vector<Advice> minor;  ///< The faults that `Kernel::advice` leaves out, best first.
  int ignored_pieces = 0;
  std::vector<Gap> gaps;
};

inline std::span<const Advice> minor_advice_of(const Kernel& kernel) {
  return kernel.assessment ? kernel.assessment->minor : std::span<const Advice>();
}

inline std::span<const Gap> gaps_of(const Kernel& kernel) {
  return kernel.assessment ? kernel.assessment->gaps : std::span<const Gap>();
}

inline AssessedAs assessed_as(const Kernel& kernel) {
  if (has_advice(kernel)) return AssessedAs::advice;
  return kernel.advice && gaps_of(kernel).empty() ? AssessedAs::clear : AssessedAs::incomplete;
}

/// A kernel's advice, best first, and if asked for the minor pieces after it.
std::vector<Advice> pieces_of(const Kernel& kernel, bool with_minor);

}  // namespace gfxocc
