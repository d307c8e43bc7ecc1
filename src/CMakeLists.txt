add_library(gfxocc_library STATIC)
add_library(gfxocc::gfxocc ALIAS gfxocc_library)
set_target_properties(gfxocc_library PROPERTIES EXPORT_NAME gfxocc OUTPUT_NAME gfxocc
                      POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gfxocc_library PUBLIC gfxocc_model PRIVATE gfxocc::linked_libraries)
target_compile_definitions(gfxocc_library PRIVATE GFXOCC_VERSION="${PROJECT_VERSION}")
# g++ splits off cold parts that can be empty, which breaks exceptions for those who link with lld.
target_compile_options(gfxocc_library PRIVATE
                       $<$<CXX_COMPILER_ID:GNU>:-fno-reorder-blocks-and-partition>)
target_precompile_headers(gfxocc_library PRIVATE support/precompiled.hpp)
gfxocc_internal(gfxocc_library)

# In the order of the data's flow: a folder includes only those before it.
gfxocc_add_folders(gfxocc_library support read isa flow debug mir analysis scan compare sweep render)

# The script that the user's Python runs is compiled into the library.
file(READ sweep/triton/rebuild.py REBUILD_SCRIPT)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sweep/triton/rebuild.py)
configure_file(sweep/triton/script.cpp.in triton_script.cpp @ONLY)
target_sources(gfxocc_library PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/triton_script.cpp)

add_subdirectory(render/html)
add_subdirectory(render/rules)
add_subdirectory(cli)
