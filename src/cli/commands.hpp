#pragma once

#include "cli/options.hpp"

namespace gfxocc::cli {

Exit run_scan(const Options& options);
Exit run_advise(const Options& options);
Exit run_explain(const Options& options);
Exit run_pressure(const Options& options);
Exit run_memory(const Options& options);
Exit run_cycles(const Options& options);
Exit run_calc(const Options& options);
Exit run_targets(const Options& options);
Exit run_diff(const Options& options);
Exit run_check(const Options& options);
Exit run_sweep(const Options& options);

inline constexpr std::string_view llvm_calculator_name = "llvm-calc-occupancy";
Exit run_llvm_calc_occupancy(const std::vector<std::string>& arguments);

}  // namespace gfxocc::cli
