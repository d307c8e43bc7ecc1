target_sources(gfxocc_library PRIVATE
  budgets.cpp
  calls.cpp
  columns.cpp
  escape.cpp
  explain.cpp
  json_document.cpp
  kernel_columns.cpp
  llvm_calculator.cpp
  output.cpp
  page.cpp
  report.cpp
  targets.cpp)
