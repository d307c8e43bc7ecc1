// A compiler's command line, changed so that it writes only where it is told to.
#pragma once

#include <string>
#include <vector>

#include "sweep/user_compiler.hpp"

namespace gfxocc {

struct Invocation {
  std::vector<std::string> words;
  std::string directory;
  std::string source;            ///< The first source file that it names, else the program.
  std::string compiler_options;  ///< For clang's environment, where a script stands between.
  bool needs_output_folder = false;
  bool is_confined = false;  ///< It has no reason to write outside its folder, and is kept from it.
};

/// Writes to `output`, and takes its attributes, if it has any, from `attribute_table`.
Invocation redirected(const UserBuild& build, const std::string& output,
                      const std::string& attribute_table);

/// By the quoting rules of a shell, with nothing expanded.
std::vector<std::string> words_of(std::string_view command);

}  // namespace gfxocc
