target_sources(gfxocc_library PRIVATE
  bytes.cpp
  format.cpp)
