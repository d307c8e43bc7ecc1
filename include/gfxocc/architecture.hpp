// The hardware table: one row for each set of occupancy parameters that some chip has.
// docs/model.md says which values are measured, documented or disputed.
#pragma once

#include <string_view>

namespace gfxocc {

inline constexpr int max_workgroup_size = 1024;

/// An instruction names at most this many VGPRs, and as many AGPRs, on a target that has both.
inline constexpr int max_registers_per_kind = 256;

/// The SGPRs that ROCm's trap handler adds to each wave, up to gfx9.
inline constexpr int trap_handler_sgprs = 16;

enum class AgprFile {
  none,
  separate,  ///< A second file of the same size; a wave takes the larger count from both.
  unified,   ///< One file; a wave's AGPRs lie behind its VGPRs.
};

/// The blocks on which a workgroup can live.
enum class Modes { cu, cu_or_wgp, wgp };

struct VgprFile {
  int size = 0;              ///< Registers per lane of a SIMD; 0 if the wave size is not offered.
  int granule = 0;           ///< The hardware allocates in multiples of this.
  int encoding_granule = 0;  ///< The kernel descriptor counts in multiples of this.
};

struct SgprFile {
  int size = 0;  ///< Registers per SIMD; 0 where every wave slot has its own.
  int granule = 0;
  int addressable = 0;  ///< Numbered registers.
  int max = 0;          ///< With VCC, flat scratch and XNACK.
  int fixed = 0;        ///< If not 0, a hardware bug makes every wave take this many.
};

/// Values that a serious source gives differently; 0 where all agree.
struct RivalValues {
  int wave_slots = 0;
  int lds_pool = 0;
  int lds_granule = 0;
  int barriers = 0;
};

struct Architecture {
  int wave_slots = 0;  ///< Per SIMD.
  VgprFile wave32{};
  VgprFile wave64{};
  int max_vgprs = 256;  ///< Per wave, with its AGPRs on a unified file.
  AgprFile agprs = AgprFile::none;
  SgprFile sgprs{};
  Modes modes = Modes::cu;
  int lds_pool = 0;  ///< Bytes shared by four SIMDs.
  int max_lds = 0;   ///< Bytes that one workgroup can address.
  int lds_granule = 0;
  int barriers = 0;  ///< Resident workgroups of two or more waves on four SIMDs.
  RivalValues rival{};
  std::string_view source;
};

namespace architectures {

inline constexpr VgprFile gcn_vgprs{.size = 256, .granule = 4, .encoding_granule = 4};
inline constexpr VgprFile unified_vgprs{.size = 512, .granule = 8, .encoding_granule = 8};
inline constexpr SgprFile gfx6_sgprs{.size = 512, .granule = 8, .addressable = 104, .max = 108};
inline constexpr SgprFile gfx8_sgprs{.size = 800, .granule = 16, .addressable = 102, .max = 108};
inline constexpr SgprFile rdna_sgprs{.addressable = 106, .max = 108};

// clang-format off
inline constexpr Architecture gfx6{
    .wave_slots = 10, .wave64 = gcn_vgprs, .sgprs = gfx6_sgprs,
    .lds_pool = 65536, .max_lds = 32768, .lds_granule = 256, .barriers = 16,
    .rival = {.wave_slots = 8, .lds_pool = 32768},
    .source = "llc 22; LDS pool from llvm/llvm-project#223185 and Mesa"};

inline constexpr Architecture gfx7{
    .wave_slots = 10, .wave64 = gcn_vgprs, .sgprs = gfx6_sgprs,
    .lds_pool = 65536, .max_lds = 65536, .lds_granule = 512, .barriers = 16,
    .rival = {.wave_slots = 8},
    .source = "llc 22"};

inline constexpr Architecture gfx8_sgpr_bug{
    .wave_slots = 10, .wave64 = gcn_vgprs,
    .sgprs = {.size = 800, .granule = 16, .addressable = 96, .max = 96, .fixed = 96},
    .lds_pool = 65536, .max_lds = 65536, .lds_granule = 512, .barriers = 16,
    .rival = {.wave_slots = 8},
    .source = "llc 22"};

inline constexpr Architecture gfx8_9{
    .wave_slots = 10, .wave64 = gcn_vgprs, .sgprs = gfx8_sgprs,
    .lds_pool = 65536, .max_lds = 65536, .lds_granule = 512, .barriers = 16,
    .rival = {.wave_slots = 8},
    .source = "llc 22; slots from ROCm/legacy-rocm-build#1456"};

inline constexpr Architecture cdna1{
    .wave_slots = 10, .wave64 = gcn_vgprs, .agprs = AgprFile::separate, .sgprs = gfx8_sgprs,
    .lds_pool = 65536, .max_lds = 65536, .lds_granule = 512, .barriers = 16,
    .rival = {.wave_slots = 8},
    .source = "llc 22; slots from ROCm/legacy-rocm-build#1456"};

inline constexpr Architecture cdna2_3{
    .wave_slots = 8, .wave64 = unified_vgprs, .max_vgprs = 512, .agprs = AgprFile::unified,
    .sgprs = gfx8_sgprs,
    .lds_pool = 65536, .max_lds = 65536, .lds_granule = 512, .barriers = 16,
    .source = "llc 22; LDS granule from the CDNA2 ISA guide, 3.6.5"};

inline constexpr Architecture cdna4{
    .wave_slots = 8, .wave64 = unified_vgprs, .max_vgprs = 512, .agprs = AgprFile::unified,
    .sgprs = gfx8_sgprs,
    .lds_pool = 163840, .max_lds = 163840, .lds_granule = 1280, .barriers = 16,
    .source = "llc 22; LDS granule from the CDNA4 ISA guide, 3.6.5"};

inline constexpr Architecture rdna1{
    .wave_slots = 20, .wave32 = {1024, 8, 8}, .wave64 = {512, 4, 4}, .sgprs = rdna_sgprs,
    .modes = Modes::cu_or_wgp,
    .lds_pool = 131072, .max_lds = 65536, .lds_granule = 512, .barriers = 32,
    .rival = {.lds_granule = 1024},
    .source = "llc 22; slots from GPUOpen-Tools/radeon_gpu_profiler#86; LDS granule from Mesa"};

inline constexpr Architecture rdna{
    .wave_slots = 16, .wave32 = {1024, 16, 8}, .wave64 = {512, 8, 4}, .sgprs = rdna_sgprs,
    .modes = Modes::cu_or_wgp,
    .lds_pool = 131072, .max_lds = 65536, .lds_granule = 1024, .barriers = 32,
    .source = "llc 22; LDS granule from Mesa and HIP; barriers from the RDNA3 ISA guide, 2.3"};

inline constexpr Architecture rdna_large_file{
    .wave_slots = 16, .wave32 = {1536, 24, 8}, .wave64 = {768, 12, 4}, .sgprs = rdna_sgprs,
    .modes = Modes::cu_or_wgp,
    .lds_pool = 131072, .max_lds = 65536, .lds_granule = 1024, .barriers = 32,
    .source = "llc 22; LDS pool and granule from published residency counts on gfx1151 and gfx1201"};

inline constexpr Architecture gfx125{
    .wave_slots = 16, .wave32 = {1024, 16, 16}, .max_vgprs = 1024, .sgprs = rdna_sgprs,
    .modes = Modes::wgp,
    .lds_pool = 327680, .max_lds = 327680, .lds_granule = 2048, .barriers = 32,
    .rival = {.lds_granule = 1024, .barriers = 16},
    .source = "llc 22; LDS granule from llvm/llvm-project#167614; barriers from the CDNA5 ISA guide, 2.2"};

inline constexpr Architecture gfx13{
    .wave_slots = 16, .wave32 = {1024, 16, 8}, .wave64 = {512, 8, 4}, .sgprs = rdna_sgprs,
    .modes = Modes::cu_or_wgp,
    .lds_pool = 196608, .max_lds = 196608, .lds_granule = 1024, .barriers = 32,
    .source = "VGPRs and LDS from llvm/llvm-project#222615 and #214513; the rest borrowed from gfx1030"};
// clang-format on

}  // namespace architectures
}  // namespace gfxocc
