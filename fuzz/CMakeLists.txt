# Each file is a libFuzzer target. scripts/fuzz builds them, with the sanitizers, and runs them.
add_custom_target(fuzzers)
foreach(name binary listing machine_code profile settings text)
  add_executable(fuzz_${name} ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE gfxocc::gfxocc)
  gfxocc_internal(fuzz_${name})
  add_dependencies(fuzzers fuzz_${name})
  if(GFXOCC_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer -B${GFXOCC_LLVM_BIN} -fuse-ld=lld)
  else()
    # Known to the build only so that the linter finds its flags.
    set_target_properties(fuzz_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endforeach()
