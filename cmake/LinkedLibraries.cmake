# The libraries that gfxocc::gfxocc links. This file is installed, so that a project which uses the
# library finds them on its own machine in the same way as gfxocc's build.

function(gfxocc_llvm_config result)
  execute_process(COMMAND "${GFXOCC_LLVM_CONFIG}" ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET RESULT_VARIABLE failed)
  if(failed)
    set(output NOTFOUND)
  endif()
  separate_arguments(output NATIVE_COMMAND "${output}")
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# Defines the target gfxocc::linked_libraries, or sets `problem` to the reason why it cannot.
function(gfxocc_find_linked_libraries problem)
  set(${problem} "" PARENT_SCOPE)
  find_program(GFXOCC_LLVM_CONFIG NAMES llvm-config-22 llvm-config
               HINTS "${LLVM_ROOT}/bin" "${LLVM_DIR}/../../../bin" DOC "llvm-config of LLVM 22")
  gfxocc_llvm_config(version --version)
  gfxocc_llvm_config(libraries --link-static --libfiles
                     AMDGPUCodeGen AMDGPUAsmParser AMDGPUDisassembler MIRParser IRReader Object
                     DebugInfoDWARF Demangle)
  if(NOT version MATCHES "^22\\." OR NOT libraries)
    string(CONCAT reason "The static libraries of LLVM 22 are missing (llvm-config is "
           "${GFXOCC_LLVM_CONFIG}, version ${version}). Install them (Debian: llvm-22-dev), or "
           "pass -DGFXOCC_LLVM_CONFIG=PREFIX/bin/llvm-config.")
    set(${problem} "${reason}" PARENT_SCOPE)
    return()
  endif()

  foreach(name re2 archive sqlite3 lzma bz2 zstd z)
    # Prefers the static archive; a system that has only the shared library still builds.
    find_library(GFXOCC_${name}_LIBRARY
                 NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} ${name})
    if(NOT GFXOCC_${name}_LIBRARY)
      set(${problem} "lib${name} is missing. Install it, or pass -DGFXOCC_${name}_LIBRARY=FILE."
          PARENT_SCOPE)
      return()
    endif()
    list(APPEND libraries ${GFXOCC_${name}_LIBRARY})
  endforeach()

  find_package(Threads QUIET REQUIRED)
  add_library(gfxocc::linked_libraries INTERFACE IMPORTED)
  target_link_libraries(gfxocc::linked_libraries INTERFACE ${libraries} Threads::Threads
                        ${CMAKE_DL_LIBS})
endfunction()
