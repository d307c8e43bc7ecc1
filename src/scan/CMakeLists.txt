target_sources(gfxocc_library PRIVATE
  arrange.cpp
  demangler.cpp
  scan.cpp
  selection.cpp)
