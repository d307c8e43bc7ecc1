// Names as pci.ids, amdgpu.ids, rocminfo and shops write them. Targets are those of AMD's
// device_info and of Linux, and CU counts those of the sources in
// docs/internals/occupancy-evidence.md.
#include <gtest/gtest.h>

#include <sstream>

#include "../../src/model/device_tables.hpp"
#include "gfxocc/error.hpp"
#include "gfxocc/product.hpp"

namespace gfxocc {
namespace {

struct Name {
  const char* text;
  const char* target;
  int compute_units = 0;  ///< 0 if the name leaves the product open.
};

void expect_read(std::initializer_list<Name> names) {
  for (const Name& name : names) {
    SCOPED_TRACE(name.text);
    try {
      const Device device = parse_device(name.text);
      EXPECT_EQ(device.target->name, name.target);
      EXPECT_EQ(device.product != nullptr ? device.product->compute_units : 0, name.compute_units);
    } catch (const UsageError& error) {
      ADD_FAILURE() << error.what();
    }
  }
}

std::string refusal(std::string_view name) {
  try {
    return "taken for " + std::string(parse_device(name).target->name);
  } catch (const UsageError& error) {
    return error.what();
  }
}

void expect_refused(std::string_view name, std::initializer_list<const char*> pieces) {
  const std::string message = refusal(name);
  for (const char* piece : pieces)
    EXPECT_NE(message.find(piece), std::string::npos) << name << ": " << message;
}

TEST(Names, OfDiesGiveATargetAndNoProduct) {
  expect_read({{"Strix Halo", "gfx1151"},  {"strix-point", "gfx1150"}, {"navi31", "gfx1100"},
               {"Navi 31", "gfx1100"},     {"NAVI_23", "gfx1032"},     {"Navi 48 XTX", "gfx1201"},
               {"Arcturus", "gfx908"},     {"Aldebaran", "gfx90a"},    {"aqua_vanjaram", "gfx942"},
               {"Vega 10", "gfx900"},      {"Vega 20", "gfx906"},      {"Phoenix", "gfx1103"},
               {"Rembrandt", "gfx1035"},   {"VanGogh", "gfx1033"},     {"Krackan Point", "gfx1152"},
               {"Krackan2", "gfx1153"},    {"Renoir", "gfx90c"},       {"Raven Ridge", "gfx902"},
               {"Polaris 10", "gfx803"},   {"MI300", "gfx942"},        {"CDNA 2", "gfx90a"},
               {"Ryzen 7 5700G", "gfx90c"}});
}

TEST(Names, FromRocmAndMesa) {
  expect_read({{"AMD Instinct MI300X VF", "gfx942", 304},
               {"AMD Instinct MI300X OAM", "gfx942", 304},
               {"AMD Instinct MI300A Accelerator", "gfx942", 228},
               {"AMD Instinct MI250X / MI250", "gfx90a"},
               {"AMD Radeon(TM) RX 7900 XTX", "gfx1100", 96},
               {"  Marketing Name:          AMD Radeon PRO W7900 Dual Slot ", "gfx1100", 96},
               {"Radeon RX 580 Series", "gfx803", 36},
               {"AMD Radeon RX 580 2048SP", "gfx803", 32},
               {"Radeon RX Vega", "gfx900"},
               {"AMD Radeon 680M", "gfx1035", 12},
               {"AMD Radeon 820M Graphics", "gfx1153", 2},
               {"AMD Custom GPU 0405", "gfx1033", 8},
               {"AMD Radeon Vega 10 Graphics", "gfx902"},
               {"Ryzen AI Max+ 395", "gfx1151", 40},
               {"AMD RYZEN AI MAX+ PRO 395 w/ Radeon 8060S", "gfx1151", 40},
               {"AMD Ryzen AI 9 HX 370 w/ Radeon 890M", "gfx1150", 16},
               {"AMD Ryzen AI 5 340 w/ Radeon 840M", "gfx1152", 4},
               {"AMD Ryzen 7 8845HS w/ Radeon 780M Graphics", "gfx1103", 12},
               {"AMD Ryzen 7 5800H with Radeon Graphics", "gfx90c"},
               {"AMD Radeon Graphics (RADV GFX1151)", "gfx1151"},
               {"AMD Radeon RX 6800 (radeonsi, navi21, LLVM 15.0.7, DRM 3.54)", "gfx1030", 60}});
}

TEST(Names, FromLspci) {
  expect_read(
      {{"Advanced Micro Devices, Inc. [AMD/ATI] Navi 31 [Radeon RX 7900 XT/7900 XTX]", "gfx1100"},
       {"0000:c3:00.0 VGA compatible controller [0300]: Advanced Micro Devices, Inc. [AMD/ATI] "
        "Navi 21 [Radeon RX 6950 XT] [1002:73a5] (rev c0)",
        "gfx1030", 80},
       {"Aldebaran/MI200 [Instinct MI250X/MI250]", "gfx90a"},
       {"Aldebaran/MI200 [Instinct MI210]", "gfx90a", 104},
       {"Aqua Vanjaram [Instinct MI355X]", "gfx950", 256},
       {"Vega 10 XL/XT [Radeon RX Vega 56/64]", "gfx900"},
       {"Navi 22 [Radeon RX 6700/6700 XT/6750 XT / 6800M/6850M XT]", "gfx1031"},
       {"Navi 33 [Radeon RX 7600/7699]", "gfx1102"},
       {"Strix [Radeon 880M / 890M]", "gfx1150"},
       {"Krackan [Radeon 840M / 860M Graphics]", "gfx1152"},
       {"Rembrandt [Radeon 680M]", "gfx1035"},
       {"Tonga PRO [Radeon R9 285/380]", "gfx802"}});
}

TEST(Names, FromShops) {
  expect_read({{"Sapphire Pulse Radeon RX 7800 XT 16GB", "gfx1101", 60},
               {"ASUS ROG Strix Radeon™ RX 6700 XT OC Edition, 12GB GDDR6, RDNA 2", "gfx1031", 40},
               {"ASUS Phoenix Radeon RX 550", "gfx803"},
               {"XFX Speedster MERC310 7900XTX", "gfx1100", 96},
               {"TUF-RX7900XT-O20G-GAMING", "gfx1100", 84},
               {"Vega 64", "gfx900", 64},
               {"Radeon RX Vega 56", "gfx900", 56},
               {"RX 6500 XT", "gfx1034", 16},
               {"rx7600xt", "gfx1102", 32},
               {"Steam Deck OLED", "gfx1033", 8},
               {"amdradeonrx7900gre", "gfx1100", 80},
               {"MI250 x4", "gfx90a", 104}});
}

TEST(Names, OfTriplesKeepTheirFeatures) {
  EXPECT_EQ(parse_device("amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-").features, "sramecc+:xnack-");
  EXPECT_EQ(parse_device("AMD Instinct MI210:xnack+").features, "xnack+");
  expect_read({{"amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-", "gfx942"},
               {"amdgpu9.42-amd-amdhsa-unknown-gfx942", "gfx942"},
               {"hipv4-amdgcn-amd-amdhsa--gfx11-generic", "gfx11-generic"},
               {"amdgpu9.0a-amd-amdhsa", "gfx90a"},
               {"amdgpu9.4-amd-amdhsa", "gfx9-4-generic"},
               {"amdgpu9.4-amd-amdhsa--gfx950", "gfx950"}});
  for (const char* name :
       {"amdgcn-amd-amdhsa", "amdgpu9.42-amd-amdhsa--gfx90a", "gfx906+xnack", "gfx90a: xnack-"})
    expect_refused(name, {"unknown target"});
}

TEST(Names, NeverStandForANeighbour) {
  expect_read({{"RX 7900 XT", "gfx1100", 84},
               {"RX 7900", "gfx1100"},
               {"RX 7900 XT/XTX", "gfx1100"},
               {"RX 7900M", "gfx1100"},
               {"RX 6800M", "gfx1031"},
               {"RX 6800S", "gfx1032"},
               {"RX 7700S", "gfx1102"},
               {"RX 7600M XT", "gfx1102"},
               {"RX 6800 Series", "gfx1030"},
               {"RX 5600M", "gfx1010"},
               {"Radeon Pro 5600M", "gfx1011"},
               {"Radeon Pro Vega 20", "gfx904"},
               {"RX 580 8GB 2048SP", "gfx803"},
               {"Ryzen 7 2700U Vega 10", "gfx902"},
               {"AMD Radeon 7800M Series", "gfx601"},
               {"AMD Ryzen 7 7700", "gfx1036"}});
  EXPECT_EQ(find_product("AMD Radeon Pro VII")->name, "Pro VII");
  EXPECT_EQ(find_product("Navi 31"), nullptr);
  for (const char* name : {"",
                           "RX 7900 XTZ",
                           "RX 9070M",
                           "RX 9070 S",
                           "RX 6800 Mobile",
                           "Radeon RX 7700 Laptop GPU",
                           "RX 79000",
                           "Radeon HD 7700",
                           "Core i7-7700",
                           "GeForce GTX 780M",
                           "Ryzen 5 5600X",
                           "MI3000",
                           "Navi 39",
                           "ASUS Phoenix",
                           "RX 7600 / RX 7699",
                           "gfx942x",
                           "gfx90a,typo",
                           "RX 7900 XT X",
                           "RX Vega 9",
                           "6400 Server",
                           "gfx1100-generic",
                           "MI300X RX 9999"})
    expect_refused(name, {"unknown target"});
}

TEST(Names, OfSeveralTargetsListThem) {
  expect_refused("RDNA3", {"several", "gfx1100 (RX 7900 XTX)", "gfx1101", "gfx1102", "gfx1103"});
  expect_refused("AMD Radeon(TM) Graphics", {"several", "gfx90c", "gfx1036", "gfx1151"});
  expect_refused("AMD Radeon 840M Graphics", {"several", "gfx1152", "gfx1153"});
  expect_refused("RX 6800/6800M", {"several", "gfx1030", "gfx1031"});
  expect_refused("Navi 31 [Radeon RX 6800]", {"different", "gfx1030", "gfx1100"});
  expect_refused("gfx90a, gfx942", {"different", "gfx90a", "gfx942"});
}

// A slip in a row, or a row that hides another, would otherwise go unseen.
TEST(Names, InTheTablesAllLeadToTheirRow) {
  const auto check = [](const auto& rows, const std::string& prefix) {
    for (const device_tables::Row& row : rows) {
      std::istringstream names{std::string(row.names)};
      for (std::string name; std::getline(names, name, '|');) {
        std::ranges::replace(name, '#', '6');
        std::istringstream meanings{std::string(row.means)};
        for (std::string meaning; std::getline(meanings, meaning, '|');)
          expect_refused(prefix + name, {std::string(parse_device(meaning).target->name).c_str()});
      }
    }
  };
  check(device_tables::chips, "AMD ");
  check(device_tables::cards, "AMD ");
  check(device_tables::processors, "AMD Ryzen ");
  for (const Product& product : products) {
    std::string word(product.name);
    std::erase(word, ' ');
    EXPECT_EQ(find_product("AMD Radeon " + word), &product) << word;
  }
}

}  // namespace
}  // namespace gfxocc
