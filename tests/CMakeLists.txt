# The C++ tests. The program itself is tested by the Python files, through pytest.
if(CMAKE_CROSSCOMPILING)
  set(GFXOCC_GOOGLETEST_SOURCE /usr/src/googletest CACHE PATH "GoogleTest's sources")
  set(BUILD_GMOCK OFF)
  add_subdirectory(${GFXOCC_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()

function(gfxocc_test name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} GTest::gtest_main)
  gfxocc_warnings(${name})
  gfxocc_plan_batches(${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()

gfxocc_test(model_tests gfxocc::model
  model/alternatives_test.cpp
  model/cases_test.cpp
  model/family_test.cpp
  model/laws_test.cpp
  model/names_test.cpp
  model/published_test.cpp)
target_include_directories(model_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)

if(GFXOCC_TOOL)
  gfxocc_test(pressure_tests gfxocc::gfxocc
    cycles/savings_test.cpp
    cycles/simd_test.cpp
    flow/loops_test.cpp
    isa/decoder_test.cpp
    isa/register_set_test.cpp
    memory/masks_test.cpp
    pressure/depths_test.cpp
    sweep/user_compiler_test.cpp)
  gfxocc_internal(pressure_tests)
  target_compile_definitions(pressure_tests PRIVATE GFXOCC_PROGRAM="$<TARGET_FILE:gfxocc>")
  gfxocc_link_options(pressure_tests)
  add_dependencies(pressure_tests gfxocc)
endif()
