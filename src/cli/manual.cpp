#include "cli/manual.hpp"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>

#include "gfxocc/scan.hpp"
#include "support/format.hpp"

namespace gfxocc::cli {
namespace {

constexpr std::string_view introduction = R"(.SH SYNOPSIS
.B gfxocc
.RI [ COMMAND "] [" OPTIONS "] [" PATH ...]
.br
.B gfxocc
.BR advise | sweep
.RI [ OPTIONS ]
.B \-\-
.IR COMPILER " [" ARGUMENT ...]
.SH DESCRIPTION
)";

constexpr std::string_view conclusion = R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.SH FILES
.TP
.I gfxocc.toml
Says how each kernel is launched, and which limits it must keep.
It is read from the nearest folder at or above the current one.
.SH SEE ALSO
The manual is installed in
.IR share/doc/gfxocc/docs .
Start with
.I hip.md
or
.IR triton.md .
)";

/// Text that roff prints as it is, so that it can be pasted into a shell.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes{
      {'\\', "\\e"}, {'-', "\\-"}, {'\'', "\\(aq"}, {'`', "\\(ga"}};
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char letter : text) {
    const auto escape = escapes.find(letter);
    escaped += escape != escapes.end() ? escape->second : std::string_view(&letter, 1);
  }
  return escaped;
}

/// Indented lines are examples, and keep their layout.
std::string footer_of(const CLI::App& command) {
  const std::string footer = command.get_footer();
  std::string text;
  for (const llvm::StringRef line : llvm::split(footer, '\n')) {
    if (line.empty()) continue;
    text += line.starts_with(' ') ? formatted(".EX\n{}\n.EE\n", roff(line))
                                  : formatted(".PP\n{}\n", roff(line));
  }
  return text;
}

std::string entry_of(const CLI::Option& option) {
  std::vector<std::string> names;
  if (option.get_positional()) names.push_back(formatted("\\fI{}\\fR", option.get_name(true)));
  for (const std::string& name : option.get_snames())
    names.push_back(formatted("\\fB{}\\fR", roff("-" + name)));
  for (const std::string& name : option.get_lnames())
    names.push_back(formatted("\\fB{}\\fR", roff("--" + name)));
  const std::string value = option.get_type_name();
  return formatted(".TP\n{}{}\n{}\n", llvm::join(names, ", "),
                   value.empty() ? "" : formatted(" \\fI{}\\fR", roff(value)),
                   roff(option.get_description()));
}

std::string body_of(const CLI::App& command) {
  std::string text = roff(llvm::StringRef(command.get_description()).rtrim()) + "\n";
  for (const CLI::Option* option : command.get_options()) text += entry_of(*option);
  return text + footer_of(command);
}

}  // namespace

std::string manual_page(const CLI::App& program) {
  std::string page = formatted(
      ".TH GFXOCC 1 \"\" \"gfxocc {}\"\n.SH NAME\n"
      "gfxocc \\- find what to change in compiled AMD GPU kernels\n{}{}.SH COMMANDS\n",
      version(), introduction, body_of(program));
  for (const CLI::App* command : program.get_subcommands({}))
    page += formatted(".SS gfxocc {}\n{}", roff(command->get_name()), body_of(*command));
  return page.append(conclusion);
}

}  // namespace gfxocc::cli
