# Everything is linked statically, so that the program needs neither ROCm nor LLVM where it runs.

find_program(GFXOCC_LLVM_CONFIG NAMES llvm-config-22 llvm-config
             HINTS "${LLVM_ROOT}/bin" "${LLVM_DIR}/../../../bin" DOC "llvm-config of LLVM 22")
if(NOT GFXOCC_LLVM_CONFIG)
  message(FATAL_ERROR "gfxocc needs LLVM 22. Install it (Debian: llvm-22-dev), or pass "
                      "-DLLVM_ROOT=PREFIX. The model alone builds with -DGFXOCC_TOOL=OFF.")
endif()

function(llvm_config result)
  execute_process(COMMAND "${GFXOCC_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  separate_arguments(output NATIVE_COMMAND "${output}")
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

llvm_config(GFXOCC_LLVM_VERSION --version)
if(NOT GFXOCC_LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "gfxocc needs LLVM 22, but ${GFXOCC_LLVM_CONFIG} is ${GFXOCC_LLVM_VERSION}. "
                      "Pass -DGFXOCC_LLVM_CONFIG=PREFIX/bin/llvm-config.")
endif()
llvm_config(GFXOCC_LLVM_INCLUDE --includedir)
llvm_config(GFXOCC_LLVM_BIN --bindir)
llvm_config(GFXOCC_LLVM_LIBRARIES --link-static --libfiles
            AMDGPUCodeGen AMDGPUAsmParser AMDGPUDisassembler MIRParser IRReader Object
            DebugInfoDWARF Demangle)

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)

# Prefers the static archive; a system that has only the shared library still builds.
function(find_static name header)
  find_library(GFXOCC_${name}_LIBRARY REQUIRED
               NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} ${name})
  find_path(GFXOCC_${name}_INCLUDE ${header} REQUIRED)
  set(GFXOCC_INCLUDES ${GFXOCC_INCLUDES} ${GFXOCC_${name}_INCLUDE} PARENT_SCOPE)
  set(GFXOCC_LIBRARIES ${GFXOCC_LIBRARIES} ${GFXOCC_${name}_LIBRARY} PARENT_SCOPE)
endfunction()

get_target_property(GFXOCC_INCLUDES fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
list(APPEND GFXOCC_INCLUDES ${GFXOCC_LLVM_INCLUDE})
foreach(header toml++/toml.h rapidjson/document.h libfccp/csv.h)
  string(MAKE_C_IDENTIFIER "GFXOCC_${header}" folder)
  find_path(${folder} ${header} REQUIRED)
  list(APPEND GFXOCC_INCLUDES ${${folder}})
endforeach()
set(GFXOCC_LIBRARIES ${GFXOCC_LLVM_LIBRARIES})
find_static(re2 re2/re2.h)
find_static(minizip minizip/unzip.h)
find_static(zstd zstd.h)
find_static(z zlib.h)

# For code that sees the library's private headers: the library, the program and their tests.
function(gfxocc_internal target)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${target} SYSTEM PRIVATE ${GFXOCC_INCLUDES})
  target_compile_definitions(${target} PRIVATE FMT_HEADER_ONLY=1)
  gfxocc_warnings(${target})
endfunction()

# Drops the unused parts of LLVM. A fixed load address saves a third of the start-up time.
function(gfxocc_link_options target)
  if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  target_link_options(${target} PRIVATE -Wl,--as-needed -Wl,--gc-sections -no-pie
                      -static-libstdc++ -static-libgcc)
  if(EXISTS ${GFXOCC_LLVM_BIN}/ld.lld)
    target_link_options(${target} PRIVATE -B${GFXOCC_LLVM_BIN} -fuse-ld=lld)
  endif()
endfunction()
