# Compiles the manual's page of each rule of advice into the library.
set(folder ${PROJECT_SOURCE_DIR}/docs/rules)
set(source ${CMAKE_CURRENT_BINARY_DIR}/rule_page.cpp)
set(embed ${PROJECT_SOURCE_DIR}/cmake/EmbedRules.cmake)
file(GLOB pages ${folder}/*.md)
# Notices new pages. The glob's own CONFIGURE_DEPENDS would make every build look out of date.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder})
add_custom_command(
  OUTPUT ${source}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${source} -P ${embed}
  DEPENDS ${pages} ${embed}
  COMMENT "Embedding the pages of the rules"
  VERBATIM)

# A generated source must belong to a target of the folder that generates it.
add_library(gfxocc_rule_pages OBJECT ${source})
set_target_properties(gfxocc_rule_pages PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(gfxocc_rule_pages PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_features(gfxocc_rule_pages PRIVATE cxx_std_20)

target_sources(gfxocc_library PRIVATE $<TARGET_OBJECTS:gfxocc_rule_pages>)
