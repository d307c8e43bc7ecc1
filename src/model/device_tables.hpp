// The names of GPUs besides the rows of `products` and `targets`. Their sources are in
// docs/internals/occupancy-evidence.md. A row's names are separated by `|`, and `#` stands for any
// digit.
#pragma once

#include <array>
#include <string_view>

namespace gfxocc::device_tables {

struct Row {
  std::string_view means;  ///< A product, or targets separated by `|`.
  std::string_view names;
  std::string_view rarely{};  ///< A further target, taken only if the rest of the name says so.
};

// clang-format off

/// Dies and families, which may carry any suffix: "Vega 10 XT".
inline constexpr auto chips = std::to_array<Row>({
    // Linux: the amdgpu driver's tables of ASICs, and kfd_device.c for each one's target.
    {"gfx802",  "Topaz"},
    {"gfx803",  "Polaris|Polaris 12|Vega M"},
    {"gfx900",  "Vega 10", "gfx902"},
    {"gfx902",  "Raven|Raven 2|Picasso"},
    {"gfx904",  "Vega 12"},
    {"gfx906",  "Vega 20"},
    {"gfx908",  "Arcturus"},
    {"gfx90a",  "Aldebaran"},
    {"gfx90c",  "Renoir|Green Sardine|Cezanne|Barcelo"},
    {"gfx1010", "Navi 10"},
    {"gfx1011", "Navi 12"},
    {"gfx1012", "Navi 14"},
    {"gfx1013", "Cyan Skillfish"},
    {"gfx1030", "Sienna Cichlid"},
    {"gfx1031", "Navy Flounder"},
    {"gfx1032", "Dimgrey Cavefish"},
    {"gfx1033", "Van Gogh"},
    {"gfx1034", "Beige Goby"},
    {"gfx1035", "Rembrandt|Yellow Carp"},
    {"gfx1036", "Raphael|Dragon Range|Mendocino"},
    {"gfx1103", "Phoenix|Hawk Point"},
    {"gfx1150", "Strix Point"},
    // pci.ids, with the target that AMD's device_info gives to the same device or card.
    {"gfx601",  "Curacao|Trinidad"},
    {"gfx701",  "Grenada"},
    {"gfx703",  "Temash"},
    {"gfx704",  "Tobago"},
    {"gfx801",  "Wani"},
    {"gfx802",  "Amethyst"},
    {"gfx803",  "Ellesmere|Baffin|Lexa|Polaris 20|Polaris 22"},
    {"gfx90c",  "Lucienne"},
    {"gfx942",  "Aqua Vanjaram", "gfx950"},
    {"gfx1030", "Navi 21"},
    {"gfx1031", "Navi 22"},
    {"gfx1032", "Navi 23"},
    {"gfx1033", "Sephiroth"},
    {"gfx1034", "Navi 24"},
    {"gfx1036", "Granite Ridge"},
    {"gfx1100", "Navi 31"},
    {"gfx1101", "Navi 32"},
    {"gfx1102", "Navi 33"},
    {"gfx1103", "Phoenix 1|Phoenix 2|Hawk Point 1|Hawk Point 2"},
    {"gfx1151", "Strix Halo"},
    {"gfx1152", "Krackan|Kraken Point", "gfx1153"},
    {"gfx1153", "Krackan 2"},
    {"gfx1200", "Navi 44"},
    {"gfx1201", "Navi 48"},
    // Wikipedia's list of AMD GPUs.
    {"gfx803",  "Polaris 21|Polaris 23|Polaris 30"},
    // Families: the targets of their members in these tables and in ROCm's GPU specifications.
    {"gfx908",  "CDNA 1"},
    {"gfx90a",  "CDNA 2|MI200"},
    {"gfx942",  "CDNA 3"},
    {"gfx950",  "CDNA 4"},
    {"gfx908|gfx90a|gfx942|gfx950", "CDNA"},
    {"gfx900|gfx902|gfx904|gfx906|gfx90c", "Vega|GCN 5"},
    {"gfx1010|gfx1011|gfx1012|gfx1013|gfx1030|gfx1031|gfx1032|gfx1033|gfx1034|gfx1035|gfx1036|"
     "gfx1100|gfx1101|gfx1102|gfx1103|gfx1150|gfx1151|gfx1152|gfx1153|gfx1200|gfx1201", "RDNA"},
    {"gfx1010|gfx1011|gfx1012|gfx1013", "RDNA 1|Navi 1|Navi 1x"},
    {"gfx1030|gfx1031|gfx1032|gfx1034", "Navi 2|Navi 2x"},
    {"gfx1030|gfx1031|gfx1032|gfx1033|gfx1034|gfx1035|gfx1036", "RDNA 2"},
    {"gfx1100|gfx1101|gfx1102", "Navi 3|Navi 3x"},
    {"gfx1100|gfx1101|gfx1102|gfx1103", "RDNA 3"},
    {"gfx1150|gfx1151", "Strix"},
    {"gfx1150|gfx1151|gfx1152|gfx1153", "RDNA 3.5"},
    {"gfx1200|gfx1201", "RDNA 4|Navi 4|Navi 4x"},
});

/// Cards and integrated GPUs. Another suffix makes another card.
inline constexpr auto cards = std::to_array<Row>({
    // Other names of products, from amdgpu.ids and device_info.
    {"MI25",       "MI25x2"},
    {"MI300X",     "MI300X HF"},
    {"PRO W7900",  "W7900D"},
    {"RX 570",     "RX 570 Series"},
    {"RX 580",     "RX 580 Series"},
    {"RX 580 2048SP", "RX5802048SP"},
    {"RX 590",     "RX 590 Series"},
    {"Steam Deck", "Custom GPU 0405|Custom GPU 0932"},
    {"gfx1152|gfx1153", "840M"},
    {"gfx1031|gfx1032", "RX 6750 GRE"},
    // lspci's names for device ids that amdgpu.ids gives to cards of several sizes.
    {"gfx1035", "Rembrandt Radeon 680M"},
    {"gfx1200", "Navi 44 Radeon RX 9060 XT"},
    {"gfx1201", "Navi 48 Radeon AI PRO R9700"},
    // Cards without a sure CU count, from amdgpu.ids, pci.ids and device_info.
    {"gfx600",  "HD 7950|HD 7970|HD 7990|R9 280|R9 280X|W8000|W9000"},
    {"gfx601",  "HD 7850|HD 7870 GHz|HD 7970M|R9 270|R9 270X|R7 370|W5000|W7000|"
                "Radeon 7700M Series|Radeon 7800M Series"},
    {"gfx701",  "R9 290|R9 290X|R9 390|R9 390X|W8100|W9100"},
    {"gfx704",  "HD 7790|R7 260X|R7 360|W5100"},
    {"gfx802",  "R9 285|R9 380|R9 380X"},
    {"gfx803",  "R9 Fury|R9 Fury X|R9 Nano|Pro Duo|Pro 580X|RX 540|RX 540X|RX 550|RX 550X|"
                "RX 550 640SP|RX 560|RX 560D|RX 560X|RX 570X|RX 580X|RX 590 GME|RX 640|"
                "RX Vega M GH|RX Vega M GL|WX 2100|WX 3100|WX 3200|WX 4100|WX 5100|WX 7100"},
    {"gfx900",  "Vega Frontier|Pro Vega 48|Pro Vega 56|Pro Vega 64|Pro Vega 64X|WX 8100|WX 8200|"
                "RX Vega|WX 9100|V320|V340|V340L"},
    {"gfx902",  "Radeon Vega 10|RX Vega 10|Vega 10 Graphics|Vega 10 Mobile|Vega 11|RX Vega 11|"
                "Radeon Vega 3 Graphics|Radeon Vega 6 Graphics|Radeon Vega 8 Graphics"},
    {"gfx902|gfx90c", "Vega 3|Vega 6|Vega 7|Vega 8|RX Vega 6|RX Vega 7|RX Vega 8|RX Vega Graphics"},
    {"gfx904",  "Pro Vega 16|Pro Vega 20"},
    {"gfx906",  "Pro Vega II|Pro Vega II Duo"},
    {"gfx942",  "MI300|MI308|MI325"},
    {"gfx950",  "MI350|MI355"},
    {"gfx1010", "RX 5600|RX 5600M|RX 5700B|RX 5700M|RX 5700XTB|Pro 5700|Pro 5700 XT|W5700X"},
    {"gfx1011", "Pro 5600M|V520|V540|BC-160"},
    {"gfx1012", "RX 5300|RX 5300M|RX 5500M|Pro 5300|Pro 5300M|Pro 5500M|Pro 5500 XT|W5300M|"
                "RX 5500XTB|W5500M|W5500X"},
    {"gfx1011|gfx1031", "Radeon V520 MxGPU"},
    {"gfx1013", "BC-250"},
    {"gfx1030", "RX 6900|RX 6950|W6800X|W6800X Duo|W6900X"},
    {"gfx1031", "RX 6700M|RX 6800M|RX 6850M XT"},
    {"gfx1032", "RX 6600 LE|RX 6600M|RX 6600S|RX 6650|RX 6650M|RX 6650M XT|RX 6700S|RX 6800S|W6600M"},
    {"gfx1034", "RX 6300|RX 6300M|RX 6450M|RX 6500|RX 6500M|RX 6550M|RX 6550S|W6300|W6300M|W6500M"},
    {"gfx1100", "RX 7900|RX 7900M"},
    {"gfx1101", "RX 7800|RX 7800M"},
    {"gfx1102", "RX 7300|RX 7400|RX 7600M|RX 7600M XT|RX 7600S|RX 7700S|W7400|Steam Machine"},
    {"gfx1200", "RX 9050"},
    {"gfx1010|gfx1012", "RX 5000"},
    {"gfx1030|gfx1031|gfx1032|gfx1034", "RX 6000"},
    {"gfx1100|gfx1101|gfx1102", "RX 7000"},
    {"gfx1200|gfx1201", "RX 9000"},
    // ROCm's documentation, and the MI455X launch scripts of AMD's Primus.
    {"gfx950",  "MI350P"},
    {"gfx1250", "MI455X"},
});

/// Ryzen processors by their model number alone. The first row that fits counts.
inline constexpr auto processors = std::to_array<Row>({
    // ROCm's GPU specifications.
    {"8065S",   "495"},
    {"8060S",   "388|392|395"},
    {"8050S",   "385|390|485|490"},
    {"8040S",   "380"},
    {"890M",    "370|375|470|475"},
    {"880M",    "365|465"},
    {"860M",    "350|450"},
    {"840M",    "340"},
    {"820M",    "330"},
    {"780M",    "250|260|270|7840U"},
    {"760M",    "230|240"},
    {"740M",    "210|215|220"},
    {"gfx1151", "Max"},
    {"gfx1152|gfx1153", "345|430|435|440|445"},
    // The series in Linux's table of APUs, with the suffixes of the models that have a GPU.
    {"gfx902",  "3###U|3###H|3###G|3###GE"},
    {"gfx90c",  "4###U|4###H|4###HS|4###G|4###GE|5###U|5###H|5###HS|5###HX|5###G|5###GE|5###GT|7#30U"},
    {"gfx1035", "6###U|6###H|6###HS|6###HX|7#35U|7#35H|7#35HS|7#36U"},
    {"gfx1036", "7#20U|7#45HX|7#00|7#00X|7#50X|7#00X3D|7#50X3D"},
    {"gfx1103", "7#40U|7#40H|7#40HS|8#40U|8#40HS|8#45H|8#45HS"},
    // Reports in blakeblackshear/frigate#21797, lemonade-sdk/lemonade#1596,
    // amd/ryzen-ai-documentation#278 and ROCm's issue 5731.
    {"gfx902",  "2###U|2###H|2###G|2###GE"},
    {"gfx1036", "9#00X|9#50X|9#00X3D|9#50X3D"},
    {"gfx1103", "8#00G|Z1 Extreme"},
});

/// Brands and series, which may be run together with what follows: "RadeonRX7600".
inline constexpr std::string_view brands = "amd|instinct|radeon|ryzen|rx|ai|pro|max|hx";

/// What stands between "Ryzen" and the model number.
inline constexpr std::string_view ryzen_tiers = "ai|max|plus|pro|hx|h|3|5|7|9";

/// A number after one of these is a model.
inline constexpr std::string_view series = "rx|mi|wx|hd|gfx|navi";

/// The short words that are no suffix of a model. Any other one may name a card that is not here.
inline constexpr std::string_view harmless_words =
    "amd|apu|and|by|cpx|dpx|eco|fox|gpu|hbm|hf|ice|itx|lp|msi|oam|oc|oem|pci|qpx|red|rev|rgb|rog|"
    "sff|spx|tuf|vf|w|ws|xfx|xxx";

/// Suffixes that make another card even if other words come between: "RX 580 8GB 2048SP".
inline constexpr std::string_view loose_suffixes = "xt|xtx|gre|sp";

inline constexpr std::string_view mobile_words = "mobile|mobility|laptop|notebook";

/// Other makers reuse AMD's numbers, and a feature without its colon must not be dropped.
inline constexpr std::string_view refused_words = "nvidia|geforce|gtx|rtx|quadro|xnack|sramecc";

/// ASUS has lines of cards that are named like AMD's chips.
inline constexpr std::string_view asus_words = "asus|rog";
inline constexpr std::string_view asus_lines = "strix|phoenix";

/// The integrated GPUs that device_info calls "AMD Radeon Graphics".
inline constexpr std::string_view plain_radeon_targets =
    "gfx902|gfx90c|gfx1033|gfx1035|gfx1036|gfx1103|gfx1150|gfx1151|gfx1152|gfx1153";

// clang-format on

}  // namespace gfxocc::device_tables
