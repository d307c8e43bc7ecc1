# What `cmake --install` installs, and the packages that CPack makes of it.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/gfxocc)

# Each target has an export file of its own, so that the library's needs do not burden the others.
function(install_and_export target name)
  install(TARGETS ${target} EXPORT ${name})
  install(EXPORT ${name} NAMESPACE gfxocc:: DESTINATION ${package_folder})
endfunction()

install_and_export(gfxocc_model ModelTarget)
install(DIRECTORY ../include/ TYPE INCLUDE)
install(FILES ../LICENSE TYPE DOC)
write_basic_package_version_file(gfxocc-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES gfxocc-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/gfxocc-config-version.cmake
        DESTINATION ${package_folder})

if(TARGET gfxocc)
  install_and_export(gfxocc ProgramTarget)
  install_and_export(gfxocc_library LibraryTarget)
  install(FILES ../cmake/Check.cmake ../cmake/LinkedLibraries.cmake DESTINATION ${package_folder})
  install(DIRECTORY ../notices ../docs ../examples TYPE DOC PATTERN __pycache__ EXCLUDE)
  install(FILES ${PROJECT_BINARY_DIR}/gfxocc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES completions/gfxocc.bash RENAME gfxocc
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES completions/_gfxocc DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
  install(FILES completions/gfxocc.fish
          DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  string(TOLOWER "gfxocc-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
         CPACK_PACKAGE_FILE_NAME)
  set(CPACK_PACKAGE_CONTACT "The gfxocc developers")
  string(CONCAT CPACK_PACKAGE_DESCRIPTION
         "gfxocc finds register spills, LDS bank conflicts, uncoalesced accesses and\n"
         "whatever limits occupancy, names their source lines, and proves a cure with\n"
         "your compiler. It needs no GPU, ROCm or LLVM. The C++ library is included.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_SOURCE_DIR}/DebianLayout.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS llvm-22-dev libre2-dev libzstd-dev
         zlib1g-dev liblzma-dev libbz2-dev libarchive-dev libsqlite3-dev)
  include(CPack)
endif()
