// Which commands are known to run a compiler. Only a compiler's output can be redirected for the
// user; any other program may ignore `-o` and write where it likes.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gfxocc {

/// Makes the command ready to run without a shell and without a compiler cache, and gives the
/// position of its compiler, which may stand behind `env`, `nice`, `taskset` and the like. Absent
/// if the program is anything else.
std::optional<std::size_t> find_compiler(std::vector<std::string>& words);

/// Whether an unknown program is given a GPU target or a compiler, as a wrapper or `srun` is.
bool passes_compiler_options(std::span<const std::string> words);

bool is_fortran_compiler(const std::string& program);

/// Whether it is a script under a compiler's name, which may keep files of its own, such as a log.
bool is_users_wrapper(const std::string& program, const std::string& directory);

}  // namespace gfxocc
