#include "analysis/users_line.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <re2/re2.h>

#include <set>
#include <utility>

#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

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

bool is_access(KernelCode& code, InstructionPlace at) {
  return code.function(at.function).instructions[at.instruction].operation->memory.has_value();
}

/// The names of the inlined functions whose code comes from one line, and which are called from
/// several. That line does not tell which of the calls is meant. A lambda is none of them, since
/// its calls are mostly a framework's.
llvm::StringSet<> find_helpers(KernelCode& code, FunctionIndex index) {
  struct Uses {
    std::set<Position> lines;
    std::set<Position> calls;
  };
  llvm::StringMap<Uses> inlined;
  const LineMap& lines = code.lines(index);
  Position last;
  for (const auto& [point, at] : llvm::zip(lines.points(), lines.instructions())) {
    if (std::exchange(last, point.position) == point.position && !is_access(code, {index, at}))
      continue;
    const std::vector<Scope> scopes = lines.scopes_of(at);
    for (std::size_t depth = 0; depth + 1 < scopes.size(); ++depth) {
      Uses& uses = inlined[scopes[depth].function];
      if (scopes[depth].position) uses.lines.insert(scopes[depth].position);
      if (scopes[depth + 1].position) uses.calls.insert(scopes[depth + 1].position);
    }
  }
  llvm::StringSet<> helpers;
  for (const auto& [name, uses] : inlined)
    if (uses.lines.size() == 1 && uses.calls.size() > 1 &&
        demangled(name).find("operator()") == std::string::npos)
      helpers.insert(name);
  return helpers;
}

/// For each point, the last line of the user's up to it.
std::vector<Position> last_users_lines(KernelCode& code) {
  std::vector<Position> all;
  Position last;
  for (const ProgramPoint& point : code.lines().points()) {
    if (point.position && !code.context.files.is_system_header(point.position))
      last = point.position;
    all.push_back(last);
  }
  return all;
}

/// The innermost line of the user's that leads to the instruction, or else the outermost of all.
Position climb(KernelCode& code, InstructionPlace at, bool leaves_helpers) {
  Position outermost = code.point_at(at.instruction, at.function).position;
  while (true) {
    const std::vector<Scope> scopes = code.lines(at.function).scopes_of(at.instruction);
    for (const Scope& scope : scopes) {
      if (!scope.position) continue;
      outermost = scope.position;
      if (code.context.files.is_system_header(scope.position)) continue;
      if (!leaves_helpers || &scope == &scopes.back() ||
          !code.ask<find_helpers>(at.function).contains(scope.function))
        return scope.position;
    }
    if (at.function == the_kernel) {
      // Where the compiler has merged the calls of two lines, the call has no line.
      const Position nearby = code.ask<last_users_lines>()[*code.lines().point_of(at.instruction)];
      return nearby && !scopes.back().position ? nearby : outermost;
    }
    const ReachedFunction& callee = code.calls().functions[at.function];
    at = {callee.caller, callee.called_at};
  }
}

}  // namespace

Location users_line(KernelCode& code, const Location& location, std::uint64_t address) {
  SourceFiles& files = code.context.files;
  const Position own = location.file ? files.position_of(location) : Position();
  std::optional<InstructionPlace> at = find_instruction(code, own, address);
  const bool leaves_helpers = at && is_access(code, *at);
  if (own && !leaves_helpers && !files.is_system_header(own)) return location;
  // A loop is placed at its branch, and has the address of its first instruction.
  if (!at) at = find_instruction(code, {}, address);
  return at ? files.location_of(climb(code, *at, leaves_helpers)) : location;
}

Memory at_users_lines(KernelCode& code, Memory memory) {
  SourceFiles& files = code.context.files;
  const auto move = [&](auto& each) {
    const Location found = users_line(code, each.location, each.address);
    if (found.file && !files.is_system_header(files.position_of(found))) each.location = found;
  };
  std::ranges::for_each(memory.lds, move);
  std::ranges::for_each(memory.global, move);
  std::ranges::for_each(memory.cures, move);
  return memory;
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
