// LLVM gives a variable in LDS no location, and no address space. What marks it is its place: the
// variables with static storage come before a function's parameters, and its locals after them.
#include "debug/declarations.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>
#include <llvm/Support/MathExtras.h>

namespace gfxocc::machine {
namespace {

namespace dwarf = llvm::dwarf;

/// Damaged DWARF may chain its types in a circle.
constexpr int most_nested_types = 16;

std::vector<llvm::DWARFDie> children_of(const llvm::DWARFDie& parent) {
  std::vector<llvm::DWARFDie> children;
  for (llvm::DWARFDie child = parent.getFirstChild(); child && !child.isNULL();
       child = child.getSibling())
    children.push_back(child);
  return children;
}

/// Absent for what is no array or struct, or has a size that is not told.
std::optional<StaticVariable> variable_of(const llvm::DWARFDie& entry) {
  const char* name = entry.getShortName();
  if (name == nullptr || entry.find({dwarf::DW_AT_const_value, dwarf::DW_AT_declaration}))
    return std::nullopt;
  std::vector<std::uint64_t> counts;
  llvm::DWARFDie type = entry;
  for (int depth = 0; depth < most_nested_types; ++depth) {
    type = type.getAttributeValueAsReferencedDie(dwarf::DW_AT_type);
    // What is constant cannot be in LDS, which has no initial values.
    if (!type || type.getTag() == dwarf::DW_TAG_const_type) return std::nullopt;
    if (type.getTag() == dwarf::DW_TAG_array_type) {
      for (const llvm::DWARFDie& range : children_of(type))
        counts.push_back(dwarf::toUnsigned(range.find(dwarf::DW_AT_count), 0));
    } else if (const auto element = dwarf::toUnsigned(type.find(dwarf::DW_AT_byte_size))) {
      StaticVariable variable{
          name, *element,
          counts.size() > 1 ? llvm::SaturatingMultiply(counts.back(), *element) : 0};
      for (const std::uint64_t count : counts)
        variable.bytes = llvm::SaturatingMultiply(variable.bytes, count);
      return variable.bytes > 0 ? std::optional(variable) : std::nullopt;
    }
    // A vector such as `float4` is an element, though DWARF makes it an array.
    if (type.find(dwarf::DW_AT_GNU_vector) && !counts.empty()) {
      const std::uint64_t lanes = counts.back();
      counts.pop_back();
      if (!counts.empty()) counts.back() *= lanes;
    }
  }
  return std::nullopt;
}

void add_variables(const llvm::DWARFDie& scope, Declarations& found) {
  for (const llvm::DWARFDie& child : children_of(scope)) {
    if (child.getTag() == dwarf::DW_TAG_formal_parameter) return;
    if (child.getTag() != dwarf::DW_TAG_variable) continue;
    if (auto variable = variable_of(child)) found.shared.push_back(std::move(*variable));
  }
}

}  // namespace

std::vector<StaticVariable> variables_of_unit(const llvm::DWARFDie& unit) {
  std::vector<StaticVariable> found;
  for (const llvm::DWARFDie& child : children_of(unit))
    if (child.getTag() == dwarf::DW_TAG_variable && !child.find(dwarf::DW_AT_location))
      if (auto variable = variable_of(child)) found.push_back(std::move(*variable));
  return found;
}

Declarations declarations_in(const llvm::DWARFDie& function) {
  Declarations found;
  for (const llvm::DWARFDie& child : children_of(function))
    if (child.getTag() == dwarf::DW_TAG_formal_parameter)
      found.parameters.emplace_back(llvm::StringRef(child.getShortName()));
  // Line tables alone declare nothing.
  if (found.parameters.empty()) return found;

  add_variables(function, found);
  llvm::DenseSet<std::uint64_t> seen;
  for (std::vector<llvm::DWARFDie> waiting{function}; !waiting.empty();) {
    const llvm::DWARFDie entry = waiting.back();
    waiting.pop_back();
    llvm::append_range(waiting, children_of(entry));
    if (entry.getTag() != dwarf::DW_TAG_inlined_subroutine) continue;
    if (const auto inlined = entry.getAttributeValueAsReferencedDie(dwarf::DW_AT_abstract_origin);
        inlined && seen.insert(inlined.getOffset()).second)
      add_variables(inlined, found);
  }
  return found;
}

}  // namespace gfxocc::machine
