target_sources(gfxocc_library PRIVATE
  baseline.cpp
  check.cpp
  diff.cpp
  pairing.cpp
  verdict.cpp)
