#include "cli/console.hpp"
#include "cli/options.hpp"

namespace gfxocc::cli {
namespace {

Exit run(const std::vector<std::string>& arguments) {
  const std::variant<Options, std::string> parsed = parse_arguments(arguments);
  if (const auto* options = std::get_if<Options>(&parsed)) return options->command(*options);
  print(std::get<std::string>(parsed));
  return Exit::done;
}

Exit run_and_report(const std::vector<std::string>& arguments) {
  try {
    return run(arguments);
  } catch (const PipeClosed&) {
    return Exit::done;
  } catch (const UsageError& error) {
    say("error", error.what());
    return Exit::usage;
  } catch (const std::exception& error) {
    say("error", error.what());
    return Exit::unreadable;
  }
}

}  // namespace
}  // namespace gfxocc::cli

int main(int count, char** words) {
  return static_cast<int>(gfxocc::cli::run_and_report({words + 1, words + count}));
}
