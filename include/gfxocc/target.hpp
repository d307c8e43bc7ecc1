// The names that compilers give to chips, each pointing at its row of the hardware table.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include "gfxocc/architecture.hpp"

namespace gfxocc {

namespace traits {
inline constexpr unsigned none = 0;
inline constexpr unsigned generic = 1U << 0;      ///< Code for it runs on several chips.
inline constexpr unsigned retired = 1U << 1;      ///< Gone from LLVM, but still in binaries.
inline constexpr unsigned provisional = 1U << 2;  ///< Some parameters are not confirmed.
inline constexpr unsigned xnack = 1U << 3;
inline constexpr unsigned always_flat_scratch = 1U << 4;
inline constexpr unsigned dynamic_vgprs = 1U << 5;
}  // namespace traits

struct Target {
  std::string_view name;
  std::uint8_t elf_machine;  ///< The low byte of `e_flags`; 0 if it has none.
  int generation;
  const Architecture* architecture;
  std::string_view generic_name;  ///< The generic target whose code runs here, if there is one.
  unsigned trait_bits;

  [[nodiscard]] constexpr bool has(unsigned trait) const { return (trait_bits & trait) != 0; }
};

struct Alias {
  std::string_view name;
  std::string_view target;
};

namespace detail {
using namespace architectures;
using namespace traits;

// clang-format off
inline constexpr auto target_rows = std::to_array<Target>({
    {"gfx600",          0x20,  6, &gfx6,            "",                none},
    {"gfx601",          0x21,  6, &gfx6,            "",                none},
    {"gfx602",          0x3a,  6, &gfx6,            "",                none},
    {"gfx700",          0x22,  7, &gfx7,            "",                none},
    {"gfx701",          0x23,  7, &gfx7,            "",                none},
    {"gfx702",          0x24,  7, &gfx7,            "",                none},
    {"gfx703",          0x25,  7, &gfx7,            "",                none},
    {"gfx704",          0x26,  7, &gfx7,            "",                none},
    {"gfx705",          0x3b,  7, &gfx7,            "",                none},
    {"gfx801",          0x28,  8, &gfx8_9,          "",                xnack},
    {"gfx802",          0x29,  8, &gfx8_sgpr_bug,   "",                none},
    {"gfx803",          0x2a,  8, &gfx8_9,          "",                none},
    {"gfx805",          0x3c,  8, &gfx8_sgpr_bug,   "",                none},
    {"gfx810",          0x2b,  8, &gfx8_9,          "",                xnack},
    {"gfx900",          0x2c,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx902",          0x2d,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx904",          0x2e,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx906",          0x2f,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx908",          0x30,  9, &cdna1,           "",                xnack},
    {"gfx909",          0x31,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx90a",          0x3f,  9, &cdna2_3,         "",                xnack},
    {"gfx90c",          0x32,  9, &gfx8_9,          "gfx9-generic",    xnack},
    {"gfx940",          0x40,  9, &cdna2_3,         "",                xnack | always_flat_scratch | retired},
    {"gfx941",          0x4b,  9, &cdna2_3,         "",                xnack | always_flat_scratch | retired},
    {"gfx942",          0x4c,  9, &cdna2_3,         "gfx9-4-generic",  xnack | always_flat_scratch},
    {"gfx950",          0x4f,  9, &cdna4,           "gfx9-4-generic",  xnack | always_flat_scratch},
    {"gfx1010",         0x33, 10, &rdna1,           "gfx10-1-generic", xnack},
    {"gfx1011",         0x34, 10, &rdna1,           "gfx10-1-generic", xnack},
    {"gfx1012",         0x35, 10, &rdna1,           "gfx10-1-generic", xnack},
    {"gfx1013",         0x42, 10, &rdna1,           "gfx10-1-generic", xnack},
    {"gfx1030",         0x36, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1031",         0x37, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1032",         0x38, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1033",         0x39, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1034",         0x3e, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1035",         0x3d, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1036",         0x45, 10, &rdna,            "gfx10-3-generic", none},
    {"gfx1100",         0x41, 11, &rdna_large_file, "gfx11-generic",   none},
    {"gfx1101",         0x46, 11, &rdna_large_file, "gfx11-generic",   none},
    {"gfx1102",         0x47, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1103",         0x44, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1150",         0x43, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1151",         0x4a, 11, &rdna_large_file, "gfx11-generic",   none},
    {"gfx1152",         0x55, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1153",         0x58, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1154",         0x57, 11, &rdna,            "gfx11-generic",   none},
    {"gfx1170",         0x5d, 11, &rdna,            "gfx11-7-generic", provisional},
    {"gfx1171",         0x5e, 11, &rdna,            "gfx11-7-generic", provisional},
    {"gfx1172",         0x5c, 11, &rdna,            "gfx11-7-generic", provisional},
    {"gfx1200",         0x48, 12, &rdna_large_file, "gfx12-generic",   dynamic_vgprs},
    {"gfx1201",         0x4e, 12, &rdna_large_file, "gfx12-generic",   dynamic_vgprs},
    {"gfx1250",         0x49, 12, &gfx125,          "gfx12-5-generic", xnack | dynamic_vgprs},
    {"gfx1251",         0x5a, 12, &gfx125,          "gfx12-5-generic", xnack | dynamic_vgprs},
    {"gfx1250-strict",  0xeb, 12, &gfx125,          "",                xnack | dynamic_vgprs | provisional},
    {"gfx1310",         0x50, 13, &gfx13,           "gfx13-generic",   provisional},
    {"gfx9-generic",    0x51,  9, &gfx8_9,          "",                generic | xnack},
    {"gfx9-4-generic",  0x5f,  9, &cdna2_3,         "",                generic | xnack | always_flat_scratch},
    {"gfx10-1-generic", 0x52, 10, &rdna1,           "",                generic | xnack},
    {"gfx10-3-generic", 0x53, 10, &rdna,            "",                generic},
    {"gfx11-generic",   0x54, 11, &rdna,            "",                generic},
    {"gfx11-7-generic", 0x62, 11, &rdna,            "",                generic | provisional},
    {"gfx12-generic",   0x59, 12, &rdna_large_file, "",                generic | dynamic_vgprs},
    {"gfx12-5-generic", 0x5b, 12, &gfx125,          "",                generic | xnack | dynamic_vgprs | provisional},
    {"gfx13-generic",   0x63, 13, &gfx13,           "",                generic | provisional},
    {"generic",         0x00,  6, &gfx6,            "",                none},
    {"generic-hsa",     0x00,  6, &gfx6,            "",                none},
});
// clang-format on

constexpr char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

constexpr bool same_letters(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return lower(a) == lower(b); });
}
}  // namespace detail

inline constexpr const auto& targets = detail::target_rows;

inline constexpr auto aliases = std::to_array<Alias>({
    {"tahiti", "gfx600"},
    {"pitcairn", "gfx601"},
    {"verde", "gfx601"},
    {"hainan", "gfx602"},
    {"oland", "gfx602"},
    {"kaveri", "gfx700"},
    {"hawaii", "gfx701"},
    {"kabini", "gfx703"},
    {"mullins", "gfx703"},
    {"bonaire", "gfx704"},
    {"carrizo", "gfx801"},
    {"iceland", "gfx802"},
    {"tonga", "gfx802"},
    {"fiji", "gfx803"},
    {"polaris10", "gfx803"},
    {"polaris11", "gfx803"},
    {"tongapro", "gfx805"},
    {"stoney", "gfx810"},
});

/// The target with this name or alias, in any letter case; null if there is none.
constexpr const Target* find_target(std::string_view name) {
  for (const Alias& alias : aliases)
    if (detail::same_letters(alias.name, name)) name = alias.target;
  for (const Target& target : targets)
    if (detail::same_letters(target.name, name)) return &target;
  return nullptr;
}

constexpr const Target* find_target_by_elf_machine(unsigned machine) {
  for (const Target& target : targets)
    if (machine != 0 && target.elf_machine == machine) return &target;
  return nullptr;
}

/// Whether code compiled for `compiled_for` runs on `chip`.
constexpr bool runs_on(const Target& compiled_for, const Target& chip) {
  return compiled_for.name == chip.name || compiled_for.name == chip.generic_name;
}

}  // namespace gfxocc
