// Shell completion. The scripts in packaging/completions ask the program, which answers from the
// argument parser's definitions, so that they cannot go stale.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace CLI {
class App;
}

namespace gfxocc::cli {

inline constexpr std::string_view completion_flag = "--complete";

/// What may stand for the last of `words`, which follow the program's name. The first line is
/// `files` if file names may too, else `words`. Each further line is a word, a tab and its help.
std::string completions(const CLI::App& program, std::span<const std::string> words);

}  // namespace gfxocc::cli
