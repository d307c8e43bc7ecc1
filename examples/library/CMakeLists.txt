# cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build && build/list_spills FILE
cmake_minimum_required(VERSION 3.22)
project(list_spills LANGUAGES CXX)

find_package(gfxocc 0.1 REQUIRED COMPONENTS gfxocc program)

add_executable(list_spills list_spills.cpp)
target_link_libraries(list_spills PRIVATE gfxocc::gfxocc)
target_compile_definitions(list_spills PRIVATE GFXOCC_PROGRAM="$<TARGET_FILE:gfxocc::program>")
