target_sources(gfxocc_library PRIVATE
  ranking.cpp
  sweep.cpp
  user_compiler.cpp)
