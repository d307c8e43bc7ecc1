#include "cli/completion.hpp"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>

#include "gfxocc/advise.hpp"
#include "gfxocc/config.hpp"
#include "gfxocc/error.hpp"
#include "gfxocc/product.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

struct Candidate {
  std::string word;
  std::string help{};
};

struct Offer {
  std::vector<Candidate> candidates;
  bool files = false;
};

Offer devices() {
  Offer offer;
  for (const Target& target : targets) offer.candidates.push_back({std::string(target.name)});
  for (const Product& product : products) {
    // Spaces in a product's name are optional, and would need quoting.
    std::string word(product.name);
    std::erase(word, ' ');
    offer.candidates.push_back({word, std::string(product.target)});
  }
  return offer;
}

/// The value's name in the help tells what it is: `FILE`, `N|MIN:MAX`, or choices like `json|csv`.
Offer values_of(const CLI::Option& option) {
  if (option.check_lname("target")) return devices();
  const std::string kind = option.get_type_name();
  if (kind.empty() || kind == "FILE" || kind == "PATH" || kind.starts_with("DIR"))
    return {.files = true};
  Offer offer;
  if (option.check_lname("ignore"))
    for (const Metric metric : all_metrics)
      offer.candidates.push_back({std::string(name_of(metric))});
  if (option.check_lname("ignore") || kind == "CODE")
    for (const auto& [name, summary] : advice_kinds)
      offer.candidates.push_back({std::string(name), std::string(summary)});
  if (std::ranges::none_of(kind, llvm::isUpper))
    for (const llvm::StringRef choice : llvm::split(kind, '|'))
      offer.candidates.push_back({choice.str()});
  return offer;
}

Offer flags_of(const CLI::App& command) {
  Offer offer;
  for (const CLI::Option* option : command.get_options())
    for (const std::string& name : option->get_lnames())
      offer.candidates.push_back({"--" + name, option->get_description()});
  return offer;
}

/// Files too, since `scan` may be left out.
Offer commands_of(const CLI::App& program) {
  Offer offer{.files = true};
  for (const CLI::App* command : program.get_subcommands({}))
    offer.candidates.push_back({command->get_name(), command->get_description()});
  return offer;
}

const CLI::App& command_named(const CLI::App& program, const std::string& word) {
  for (const CLI::App* command : program.get_subcommands({}))
    if (command->get_name() == word) return *command;
  return *program.get_subcommand("scan");
}

const CLI::Option* option_with_value(const CLI::App& command, const std::string& word) {
  const CLI::Option* option = word.starts_with('-') ? command.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_items_expected_min() > 0 ? option : nullptr;
}

Offer offer_for(const CLI::App& program, std::span<const std::string> before,
                const std::string& current) {
  if (llvm::is_contained(before, "--")) return {.files = true};
  const CLI::App& command = command_named(program, before.empty() ? "" : before.front());
  if (const CLI::Option* option = option_with_value(command, before.empty() ? "" : before.back()))
    return values_of(*option);

  const std::size_t equals = current.find('=');
  if (const CLI::Option* option = option_with_value(command, current.substr(0, equals));
      option != nullptr && equals != std::string::npos) {
    Offer offer = values_of(*option);
    for (Candidate& candidate : offer.candidates) candidate.word.insert(0, current, 0, equals + 1);
    return offer;
  }
  if (current.starts_with('-')) return flags_of(before.empty() ? program : command);
  if (before.empty()) return commands_of(program);
  for (const CLI::Option* option : command.get_options())
    if (option->get_positional()) return values_of(*option);
  return flags_of(command);
}

}  // namespace

std::string completions(const CLI::App& program, std::span<const std::string> words) {
  if (words.empty()) throw UsageError("--complete needs the word to complete, which may be empty");
  const std::string& current = words.back();
  const Offer offer = offer_for(program, words.first(words.size() - 1), current);
  std::string text = offer.files ? "files\n" : "words\n";
  for (const auto& [word, help] : offer.candidates)
    if (word.starts_with(current)) text += formatted("{}\t{}\n", word, help);
  return text;
}

}  // namespace gfxocc::cli
