#pragma once

#include <memory>
#include <vector>

#include "debug/source_files.hpp"
#include "isa/code_object.hpp"

namespace gfxocc::machine {

/// The code of one inlined call.
struct InlinedScope {
  std::optional<int> parent;      ///< An index into the same list.
  std::string_view linkage_name;  ///< Few callers need every scope's name, so it stays mangled.
  Position call;
  std::vector<std::pair<Address, Address>> ranges;  ///< Each from its first address to its end.
};

/// An array or a struct with static storage. DWARF does not say where in LDS it lies.
struct StaticVariable {
  std::string name;
  std::uint64_t bytes = 0;
  std::uint64_t row_bytes = 0;  ///< Of its last dimension, if it has more than one.
};

/// What a function's source declares. Only a build with `-g` tells.
struct Declarations {
  std::vector<std::string> parameters;
  std::vector<StaticVariable> shared;  ///< Those that may be in LDS: its own, and its unit's.
};

/// A code object's DWARF, read as far as it is asked for. What is absent or damaged has no line.
class DebugInfo {
 public:
  DebugInfo(const CodeObject& object, SourceFiles& files);
  ~DebugInfo();

  Position position_of(Address address);

  /// The chain of inlined functions at an address, innermost first. It is much dearer than a line.
  std::vector<Scope> scopes_of(Address address, const FunctionSymbol& function);

  /// All of a function's inlined calls, each after the one that it lies in.
  std::vector<InlinedScope> inlined_scopes_of(const FunctionSymbol& function);

  /// Where the function is declared, or else the line of its first instruction.
  Position definition_of(const FunctionSymbol& function);

  Declarations declarations_of(const FunctionSymbol& function);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gfxocc::machine
