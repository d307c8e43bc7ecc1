# A script: writes the pages in FOLDER to OUTPUT as the definition of rule_page().

file(GLOB pages ${FOLDER}/*.md)
set(cases "")
foreach(page ${pages})
  cmake_path(GET page STEM code)
  # As bytes, so that no text in a page can end the literal.
  file(READ ${page} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND cases "  if (code == \"${code}\") return \"${bytes}\";\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/rules/rule_page.hpp\"
std::string_view gfxocc::rule_page(std::string_view code) {
${cases}  return {};
}
")
