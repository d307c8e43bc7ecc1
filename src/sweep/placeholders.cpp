#include "sweep/placeholders.hpp"

#include <re2/re2.h>

#include <set>

#include "sweep/command_line.hpp"

namespace gfxocc {
namespace {

const LazyRE2 placeholder{R"(\{([A-Za-z_]\w*)\})"};
const LazyRE2 several_words{R"(\{([A-Za-z_]\w*)\.\.\.\})"};

std::string_view value_in(const Variant& variant, std::string_view name) {
  const auto setting =
      std::ranges::find(variant.settings, name, &std::pair<std::string, std::string>::first);
  return name == "out" ? output_placeholder : std::string_view(setting->second);
}

/// In one pass, so that a value is never taken for a placeholder.
std::string filled_in(const std::string& word, const Variant& variant) {
  std::string filled;
  re2::StringPiece rest = word;
  for (re2::StringPiece name; RE2::PartialMatch(rest, *placeholder, &name);) {
    const auto start = static_cast<std::size_t>(name.data() - rest.data()) - 1;
    filled.append(rest.data(), start).append(value_in(variant, name.as_string()));
    rest.remove_prefix(start + name.size() + 2);
  }
  return filled + rest.as_string();
}

}  // namespace

void check_placeholders(const std::vector<Axis>& axes, const std::vector<std::string>& command) {
  std::set<std::string> used;
  for (const std::string& word : command) {
    std::string name;
    if (RE2::FullMatch(word, *several_words, &name))
      used.insert(name);
    else if (RE2::PartialMatch(word, *several_words, &name))
      throw UsageError(formatted("{{{}...}} must be a word of its own", name));
    for (re2::StringPiece rest = word; RE2::FindAndConsume(&rest, *placeholder, &name);)
      used.insert(name);
  }
  used.erase("out");
  for (const Axis& axis : axes)
    if (used.erase(axis.name) == 0)
      throw UsageError(
          formatted("the command does not use {{{}}}, or that is set twice", axis.name));
  if (!used.empty())
    throw UsageError(
        formatted("the command uses {{{0}}}, but there is no --set {0}=...", *used.begin()));
}

std::vector<std::string> command_of(const Variant& variant,
                                    const std::vector<std::string>& command) {
  std::vector<std::string> words;
  for (const std::string& word : command) {
    std::string name;
    const bool is_list = RE2::FullMatch(word, *several_words, &name);
    const std::string text =
        is_list ? std::string(value_in(variant, name)) : filled_in(word, variant);
    // As one word, `-DA=1 -DB=2` would define A alone, and no compiler would complain.
    if (is_list || (RE2::FullMatch(word, *placeholder) && text.starts_with('-')))
      llvm::append_range(words, words_of(text));
    else
      words.push_back(text);
  }
  return words;
}

}  // namespace gfxocc
