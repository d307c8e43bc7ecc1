# A build that fails when a kernel spills or has fewer than 3 waves. Try -DWAVES=8, which spills.
#   CXX=clang++-22 cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.22)
project(signal LANGUAGES CXX)

set(TAPS 64 CACHE STRING "Samples that each thread of `smooth` keeps in registers")
set(WAVES 1 CACHE STRING "Waves per SIMD that the compiler must leave room for")

# With ROCm installed, enable the HIP language instead of these options.
add_library(signal STATIC ../signal.hip)
set_source_files_properties(../signal.hip PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-x;hip")
target_compile_options(signal PRIVATE -O3 -nogpuinc -nogpulib --offload-arch=gfx942)
target_compile_definitions(signal PRIVATE TAPS=${TAPS} WAVES=${WAVES})

find_package(gfxocc 0.1 REQUIRED COMPONENTS program)
gfxocc_check(TARGET signal MIN_WAVES 3 MAX_SPILLS 0)
