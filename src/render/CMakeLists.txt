target_sources(gfxocc_library PRIVATE
  budgets.cpp
  columns.cpp
  escape.cpp
  explain.cpp
  json_document.cpp
  kernel_columns.cpp
  output.cpp
  page.cpp
  report.cpp
  targets.cpp)
