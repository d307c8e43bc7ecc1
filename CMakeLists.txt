cmake_minimum_required(VERSION 3.22)
project(gfxocc VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Static occupancy and register-pressure analyser for AMD GPU kernels")

option(GFXOCC_TOOL "Build the readers and the gfxocc program, which need LLVM 22"
       ${PROJECT_IS_TOP_LEVEL})
option(GFXOCC_TESTS "Build the C++ tests" OFF)
option(GFXOCC_FUZZ "Build the fuzzers; the fuzz preset sets the flags for that" OFF)
option(GFXOCC_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(GNUInstallDirs)
include(cmake/Warnings.cmake)

add_subdirectory(src/model)
if(GFXOCC_TOOL)
  include(cmake/Dependencies.cmake)
  add_subdirectory(src)
endif()
if(GFXOCC_TOOL AND (GFXOCC_FUZZ OR GFXOCC_TESTS))
  add_subdirectory(fuzz)
endif()
if(GFXOCC_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
