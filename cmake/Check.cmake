# gfxocc_check(TARGET <target> [FILES <path>...] [BASELINE <file>] [CONFIG <file>]
#              [MIN_WAVES <n>] [MAX_SPILLS <n>] [MAX_SCRATCH <size>] [MAX_VGPRS <n>]
#              [MAX_SGPRS <n>] [MAX_LDS <size>] [MAX_VGPR_SPILLS <n>] [MAX_LOOP_SPILLS <n>]
#              [MAX_LDS_WAYS <n>] [FORBID <code>...] [OPTIONS <argument>...])
#
# Adds <target>_gfxocc_check to the default build, which fails when `gfxocc check` does. With
# BASELINE, building <target>_gfxocc_baseline rewrites that file.
#
# FILES are checked instead of the target's own output, and are needed for a custom target. They
# are relative to the current binary folder, and BASELINE and CONFIG to the current source folder.
# OPTIONS go to `gfxocc check` as they are.
function(gfxocc_check)
  set(budgets MIN_WAVES MAX_SPILLS MAX_SCRATCH MAX_VGPRS MAX_SGPRS MAX_LDS MAX_VGPR_SPILLS
              MAX_LOOP_SPILLS MAX_LDS_WAYS)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "TARGET;BASELINE;CONFIG;${budgets}" "FILES;FORBID;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "gfxocc_check: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "gfxocc_check: TARGET must name a target, not '${arg_TARGET}'")
  endif()
  # An unset variable in place of a value must not drop a budget.
  foreach(keyword BASELINE CONFIG FILES FORBID ${budgets})
    if(keyword IN_LIST ARGV AND "${arg_${keyword}}" STREQUAL "")
      message(FATAL_ERROR "gfxocc_check: ${keyword} needs a value")
    endif()
  endforeach()

  set(command gfxocc::program check ${arg_OPTIONS})
  foreach(keyword BASELINE CONFIG ${budgets})
    if(DEFINED arg_${keyword})
      string(TOLOWER "--${keyword}" flag)
      string(REPLACE "_" "-" flag ${flag})
      list(APPEND command ${flag} "${arg_${keyword}}")
    endif()
  endforeach()

  foreach(code IN LISTS arg_FORBID)
    list(APPEND command --forbid ${code})
  endforeach()

  get_target_property(type ${arg_TARGET} TYPE)
  if(DEFINED arg_FILES)
    foreach(file IN LISTS arg_FILES)
      if(NOT file MATCHES "^\\$<")
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
      endif()
      list(APPEND command "${file}")
    endforeach()
  elseif(type STREQUAL "OBJECT_LIBRARY")
    # An object without kernels is an error when it is named, but not inside an archive.
    set(archive ${arg_TARGET}_gfxocc_objects)
    add_library(${archive} STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${arg_TARGET}>)
    list(APPEND command $<TARGET_FILE:${archive}>)
  elseif(type MATCHES "^(UTILITY|INTERFACE_LIBRARY)$")
    message(FATAL_ERROR "gfxocc_check: ${arg_TARGET} has no output file, so FILES is needed")
  else()
    list(APPEND command $<TARGET_FILE:${arg_TARGET}>)
  endif()

  # The check runs on every build: gfxocc finds gfxocc.toml by itself, so CMake cannot know all
  # that a stamp file would depend on.
  set(how WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${arg_TARGET}_gfxocc_check ALL COMMAND ${command} ${how}
                    COMMENT "Checking the kernels of ${arg_TARGET}")
  add_dependencies(${arg_TARGET}_gfxocc_check ${arg_TARGET})
  if(DEFINED arg_BASELINE)
    add_custom_target(${arg_TARGET}_gfxocc_baseline COMMAND ${command} --update-baseline ${how}
                      COMMENT "Updating ${arg_BASELINE}")
    add_dependencies(${arg_TARGET}_gfxocc_baseline ${arg_TARGET})
  endif()
endfunction()
