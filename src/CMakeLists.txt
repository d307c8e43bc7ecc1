add_library(gfxocc_library STATIC)
add_library(gfxocc::gfxocc ALIAS gfxocc_library)
set_target_properties(gfxocc_library PROPERTIES EXPORT_NAME gfxocc OUTPUT_NAME gfxocc
                      POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gfxocc_library PUBLIC gfxocc_model PRIVATE gfxocc::linked_libraries)
target_compile_definitions(gfxocc_library PRIVATE GFXOCC_VERSION="${PROJECT_VERSION}")
target_precompile_headers(gfxocc_library PRIVATE support/precompiled.hpp)
gfxocc_internal(gfxocc_library)

# In the order of the data's flow: a folder includes only those above it.
add_subdirectory(support)
add_subdirectory(read)
add_subdirectory(pressure)
add_subdirectory(scan)
add_subdirectory(compare)
add_subdirectory(sweep)
add_subdirectory(render)
add_subdirectory(cli)
