# Everything is linked statically, so that the program needs neither ROCm nor LLVM where it runs.

include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)
gfxocc_find_linked_libraries(problem)
if(problem)
  message(FATAL_ERROR "${problem} The model alone builds with -DGFXOCC_TOOL=OFF.")
endif()
gfxocc_llvm_config(GFXOCC_LLVM_INCLUDE --includedir)

find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

get_target_property(GFXOCC_INCLUDES fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
list(APPEND GFXOCC_INCLUDES ${GFXOCC_LLVM_INCLUDE})
foreach(header toml++/toml.h boost/json/src.hpp
               re2/re2.h zstd.h zlib.h lzma.h bzlib.h archive.h sqlite3.h)
  string(MAKE_C_IDENTIFIER "GFXOCC_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  list(APPEND GFXOCC_INCLUDES ${${folder}})
endforeach()

# For code that sees the library's private headers: the library, the program and their tests.
function(gfxocc_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${GFXOCC_INCLUDES})
  target_compile_definitions(${target} PRIVATE FMT_HEADER_ONLY=1)
  gfxocc_warnings(${target})
endfunction()

# Drops the unused parts of LLVM. A fixed load address saves a third of the start-up time.
# lld would be quicker, but version 22 loses the unwind entry of a function that follows an empty
# one, and an exception then aborts the program there (llvm/llvm-project#218124).
function(gfxocc_link_options target)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  target_link_options(${target} PRIVATE -Wl,--as-needed -Wl,--gc-sections -no-pie
                      -static-libstdc++ -static-libgcc)
endfunction()
