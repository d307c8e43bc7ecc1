#include "analysis/users_line.hpp"

#include <re2/re2.h>

#include "gfxocc/names.hpp"

namespace gfxocc::machine {
namespace {

/// The lines that a kernel's parameters may take.
constexpr std::uint32_t longest_declaration = 64;

struct InstructionPlace {
  FunctionIndex function = the_kernel;
  std::size_t instruction = 0;
};

/// Functions in different sections of an object may share addresses, so the line must fit too.
std::optional<InstructionPlace> find_instruction(KernelCode& code, Position position,
                                                 std::uint64_t address) {
  for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index) {
    const LineMap& lines = code.lines(index);
    const auto found =
        std::ranges::lower_bound(lines.points(), address, {}, &ProgramPoint::address);
    if (found != lines.points().end() && found->address == address &&
        (!position || found->position == position))
      return InstructionPlace{index, lines.instructions()[found - lines.points().begin()]};
  }
  return std::nullopt;
}

}  // namespace

Location users_line(KernelCode& code, const Location& location, std::uint64_t address) {
  SourceFiles& files = code.context.files;
  const Position own = location.file ? files.position_of(location) : Position();
  if (own && !files.is_system_header(own)) return location;
  std::optional<InstructionPlace> at = find_instruction(code, own, address);
  // A loop is placed at its branch, and has the address of its first instruction.
  if (!at) at = find_instruction(code, {}, address);
  Position outermost = own;
  while (at) {
    for (const Scope& scope : code.lines(at->function).scopes_of(at->instruction)) {
      if (!scope.position) continue;
      if (!files.is_system_header(scope.position)) return files.location_of(scope.position);
      outermost = scope.position;
    }
    if (at->function == the_kernel) break;
    const ReachedFunction& callee = code.calls().functions[at->function];
    at = {callee.caller, callee.called_at};
  }
  return files.location_of(outermost);  // The kernel itself is a library's.
}

Location declaration_of(KernelCode& code) {
  Location definition = code.definition();
  if (!definition.file) return definition;
  std::string_view name = short_name(code.kernel.demangled.view());
  name = name.substr(0, name.find('<'));
  name.remove_prefix(name.rfind(':') + 1);
  SourceFiles& files = code.context.files;
  const Position start = files.position_of(definition);
  static const RE2 called(R"((\w+)\s*(?:\(|$))");
  for (Position at = start; at && start.line - at.line < longest_declaration; --at.line) {
    const std::optional<std::string_view> line = files.line_at(at);
    if (!line || (at != start && line->ends_with('}'))) break;
    re2::StringPiece rest(line->data(), line->size());
    for (std::string word; RE2::FindAndConsume(&rest, called, &word);)
      if (word == name) return files.location_of(at);
  }
  return definition;
}

}  // namespace gfxocc::machine
