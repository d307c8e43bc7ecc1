// How a kernel's registers are set when a wave starts.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gfxocc/shape.hpp"
#include "read/elf.hpp"

namespace gfxocc::machine {

/// One that the source declares, as opposed to a hidden one.
struct KernelArgument {
  std::string_view name;  ///< Most compilers leave it out.
  int offset = 0;         ///< In the kernarg segment.
  int size = 0;
  bool is_pointer = false;  ///< To global memory.
  bool is_value = false;    ///< A number or a struct.
};

/// What a code object says of a kernel's launch, beyond what a scan keeps.
struct EntryFacts {
  std::optional<Shape> required_shape;
  std::optional<int> dispatch_sgpr;  ///< The first of the two that point at the dispatch packet.
  std::optional<int> arguments_sgpr;
  bool has_scratch_descriptor = false;    ///< In s[0:3].
  std::optional<int> group_size_offset;   ///< Of the hidden argument for x; y and z follow.
  std::optional<int> group_count_offset;  ///< Likewise, for the number of workgroups.
  std::vector<KernelArgument> arguments;
};

/// By the symbol of the kernel's code.
using EntryTable = std::unordered_map<std::string_view, EntryFacts>;

/// Throws InputError.
EntryTable read_entries(const Elf& elf);

}  // namespace gfxocc::machine
