#include "advise/phrases.hpp"

#include <cctype>
#include <charconv>

#include "gfxocc/advice.hpp"

namespace gfxocc::advising {

std::string place_of(const Location& location, std::uint64_t address) {
  if (location.file) return concat(location.file->name, ":", location.line);
  std::array<char, 16> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
  return concat("0x", std::string_view(digits.data(), end));
}

std::string place_of(const Subject& s, const Location& location, std::uint64_t address) {
  return place_of(s.code.users_line(location, address), address);
}

std::string sentence(std::string clause) {
  clause.front() = static_cast<char>(std::toupper(clause.front()));
  return clause + ".";
}

std::string in_loops(int loop_depth) {
  if (loop_depth == 0) return "";
  return loop_depth == 1 ? " in a loop" : concat(" in a nest of ", loop_depth, " loops");
}

std::string against_now(const Subject& s, std::optional<double> waves_per_simd) {
  if (!waves_per_simd)
    return "a number of waves that depends on its dynamic LDS (give --dynamic-lds)";
  std::string waves = concat(count_waves(*waves_per_simd), " per SIMD");
  if (!s.now.launchable()) return waves;
  if (*waves_per_simd == s.now.waves_per_simd) return waves + " as now";
  return concat(*waves_per_simd < s.now.waves_per_simd ? "only " : "", waves, " instead of ",
                describe_waves(s.now.waves_per_simd));
}

std::string unless_size_is_known(const Subject& s) {
  if (s.size_is_known() || s.kernel.is_calculation) return "";
  return concat(" This assumes workgroups of ", s.usage.workgroup_size,
                s.kernel.workgroup_size_from == SizeSource::bound ? ", the kernel's bound" : "",
                "; give the real size with --wg.");
}

}  // namespace gfxocc::advising
