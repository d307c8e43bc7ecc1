target_sources(gfxocc_library PRIVATE
  bytes.cpp
  format.cpp
  numbers.cpp
  parallel.cpp
  regex.cpp
  text_file.cpp
  worker.cpp)
