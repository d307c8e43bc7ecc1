add_executable(gfxocc
  arguments.cpp
  calc.cpp
  check.cpp
  console.cpp
  diff.cpp
  kernel_lists.cpp
  llvm_calc_occupancy.cpp
  main.cpp
  pressure.cpp
  scan.cpp
  sweep.cpp
  targets.cpp)
set_target_properties(gfxocc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(gfxocc PRIVATE gfxocc::gfxocc CLI11::CLI11)
target_precompile_headers(gfxocc PRIVATE ../support/precompiled.hpp)
gfxocc_internal(gfxocc)
gfxocc_link_options(gfxocc)
