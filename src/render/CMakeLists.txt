target_sources(gfxocc_library PRIVATE
  baseline.cpp
  budgets.cpp
  calls.cpp
  columns.cpp
  comparisons.cpp
  escape.cpp
  explain.cpp
  json_document.cpp
  kernel_columns.cpp
  launches.cpp
  llvm_calculator.cpp
  output.cpp
  page.cpp
  report.cpp
  sarif.cpp
  sweep.cpp
  targets.cpp)
