#include "analysis/memory/arguments.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>

#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

constexpr int word_bytes = 4;
constexpr int largest_number = 8;

/// From the metadata, or else from the debug information. Empty if neither tells.
std::string_view argument_name(KernelCode& code, std::size_t position) {
  const std::vector<KernelArgument>& arguments = entry_of(code).arguments;
  if (!arguments[position].name.empty()) return arguments[position].name;
  const std::vector<std::string>& declared = code.ask<find_declarations>().parameters;
  return declared.size() == arguments.size() ? declared[position] : std::string_view();
}

/// Takes `ld`, `2`, or `m+16` for a word of a struct. Gives the reason if it cannot be used.
std::variant<FixedBytes, std::string> resolve(KernelCode& code, const ArgumentValue& given) {
  const std::vector<KernelArgument>& arguments = entry_of(code).arguments;
  const auto [name, member] = llvm::StringRef(given.argument).split('+');
  if (arguments.empty()) return "the input lists no arguments of this kernel";
  std::size_t position = 0;
  if (!llvm::to_integer(name, position, 10)) {
    while (position < arguments.size() && name.str() != argument_name(code, position)) ++position;
    if (position == arguments.size())
      return argument_name(code, 0).empty()
                 ? "the input does not name the arguments; give a position from 0, or build with "
                   "-g or -fhip-kernel-arg-name"
                 : "the kernel has no argument of that name";
  }
  if (position >= arguments.size())
    return formatted("the kernel's arguments are 0 to {}", arguments.size() - 1);
  const KernelArgument& argument = arguments[position];
  if (!argument.is_value) return "that argument is a pointer";
  FixedBytes fixed{argument.offset, argument.size, given.value};
  if (std::uint16_t offset = 0;
      llvm::to_integer(member, offset, 10) && offset + word_bytes <= argument.size)
    fixed = {argument.offset + offset, word_bytes, given.value};
  else if (!member.empty() || argument.size > largest_number)
    return formatted("that argument has {} bytes; give 4 of them at a time, as in {}+0",
                     argument.size, name.str());
  if (fixed.size == 0 ||
      (!llvm::isIntN(8 * fixed.size, given.value) && !llvm::isUIntN(8 * fixed.size, given.value)))
    return formatted("{} does not fit in {}", given.value, counted(fixed.size, "byte"));
  return fixed;
}

/// The offset must lie in an argument.
StrideBy argument_at(KernelCode& code, int offset) {
  const std::vector<KernelArgument>& arguments = entry_of(code).arguments;
  const auto found =
      std::prev(std::ranges::upper_bound(arguments, offset, {}, &KernelArgument::offset));
  const auto position = static_cast<int>(found - arguments.begin());
  StrideBy by{position, std::string(argument_name(code, position))};
  if (offset > found->offset || found->size > largest_number) by.offset = offset - found->offset;
  return by;
}

std::string spelling_of(const StrideBy& by) {
  const std::string whole = by.name.empty() ? formatted("argument {}", by.argument) : by.name;
  return by.offset ? formatted("({} at byte {})", whole, *by.offset) : whole;
}

}  // namespace

const EntryFacts& entry_of(KernelCode& code) {
  static const EntryFacts none;
  std::optional<EntryTable>& entries = code.context.entries;
  if (!entries) entries = read_entries(code.context.object.elf());
  const auto found = entries->find(code.symbol.name);
  return found != entries->end() ? found->second : none;
}

Declarations find_declarations(KernelCode& code) {
  return code.context.debug_info.declarations_of(code.symbol);
}

std::vector<FixedBytes> given_arguments(KernelCode& code) {
  std::vector<FixedBytes> all;
  if (!code.kernel.arguments) return all;
  for (const ArgumentValue& given : code.kernel.arguments->given) {
    const auto resolved = resolve(code, given);
    if (const auto* fixed = std::get_if<FixedBytes>(&resolved))
      all.push_back(*fixed);
    else
      code.note(NoteCode::assumed_in_addresses,
                formatted("The value for argument {} is not used: {}.", given.argument,
                          std::get<std::string>(resolved)));
  }
  return all;
}

std::vector<FixedBytes> typical_arguments(const EntryFacts& entry, std::int32_t value, bool flag) {
  std::vector<FixedBytes> all;
  for (const KernelArgument& argument : entry.arguments) {
    if (argument.is_value && argument.size == 1) all.push_back({argument.offset, 1, flag ? 1 : 0});
    // Eight bytes are taken for one number, and more for a struct of words.
    const int size = argument.size == largest_number ? largest_number : word_bytes;
    for (int at = 0; argument.is_value && at + size <= argument.size; at += size)
      all.push_back({argument.offset + at, size, value});
  }
  for (int axis = 0; entry.group_count_offset && axis < 3; ++axis)
    all.push_back({*entry.group_count_offset + word_bytes * axis, word_bytes, value});
  return all;
}

void name_stride(KernelCode& code, const RunTimeStride& stride, MemoryInstruction& access) {
  std::string& text = access.stride_formula;
  const auto append = [&](std::int64_t bytes) {
    text += text.empty() ? std::to_string(bytes)
                         : formatted(" {} {}", bytes < 0 ? '-' : '+', std::abs(bytes));
  };
  for (const RunTimeStride::Part& part : stride.parts) {
    std::vector<std::string> factors;
    if (part.times.empty()) {
      factors.emplace_back("a run-time value");
      access.stride_factors = StrideFactors::other_values;
    }
    for (const int offset : part.times) {
      const StrideBy by = argument_at(code, offset);
      factors.push_back(spelling_of(by));
      if (by.name.empty())
        access.stride_factors = std::max(access.stride_factors, StrideFactors::numbered_arguments);
    }
    if (part.bytes != 1 || !text.empty()) {
      append(part.bytes);
      text += " × ";
    }
    text += llvm::join(factors, " × ");
  }
  if (stride.constant != 0) append(stride.constant);
  if (stride.constant != 0 || stride.parts.size() != 1 || stride.parts[0].times.size() != 1) return;
  access.stride_by = argument_at(code, stride.parts[0].times[0]);
  access.stride_by->bytes = stride.parts[0].bytes;
}

}  // namespace gfxocc::machine
