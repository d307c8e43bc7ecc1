#include "analysis/memory/lanes/entry.hpp"

#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>

#include "read/message_pack.hpp"
#include "read/objects/descriptor.hpp"

namespace gfxocc::machine {
namespace {

// The kernel descriptor and the `amd_kernel_code_t` of code object v2 agree on it.
constexpr std::uint64_t properties_at = 56;

/// Each bit asks for some user SGPRs, which are handed out in the order of the bits.
void read_properties(unsigned properties, EntryFacts& facts) {
  facts.has_scratch_descriptor = (properties & 1) != 0;
  int next = facts.has_scratch_descriptor ? 4 : 0;
  if ((properties & 2) != 0) facts.dispatch_sgpr = std::exchange(next, next + 2);
  if ((properties & 4) != 0) next += 2;
  if ((properties & 8) != 0) facts.arguments_sgpr = next;
}

std::optional<Shape> read_shape(MessagePack& in) {
  std::string text;
  in.items([&] { text += (text.empty() ? "" : "x") + std::to_string(in.integer().value_or(0)); });
  return parse_shape(text, max_workgroup_size);
}

void read_argument(MessagePack& in, EntryFacts& facts) {
  KernelArgument argument;
  std::string_view kind;
  const auto bytes = [&] {
    return static_cast<int>(std::clamp<std::int64_t>(in.integer().value_or(0), 0, UINT16_MAX));
  };
  in.entries([&](std::string_view key) {
    if (key == ".offset")
      argument.offset = bytes();
    else if (key == ".size")
      argument.size = bytes();
    else if (key == ".name")
      argument.name = in.string();
    else if (key == ".value_kind")
      kind = in.string();
    else
      in.skip();
  });
  if (kind == "hidden_group_size_x") facts.group_size_offset = argument.offset;
  if (kind == "hidden_block_count_x") facts.group_count_offset = argument.offset;
  argument.is_pointer = kind == "global_buffer";
  argument.is_value = kind == "by_value";
  if (!kind.starts_with("hidden_")) facts.arguments.push_back(argument);
}

void read_kernel(MessagePack& in, EntryTable& table) {
  EntryFacts facts;
  llvm::StringRef symbol;
  in.entries([&](std::string_view key) {
    if (key == ".symbol")
      symbol = in.string();
    else if (key == ".reqd_workgroup_size")
      facts.required_shape = read_shape(in);
    else if (key == ".args")
      in.items([&] { read_argument(in, facts); });
    else
      in.skip();
  });
  // They are looked up by offset, and positions must not move.
  if (!std::ranges::is_sorted(facts.arguments, {}, &KernelArgument::offset))
    facts.arguments.clear();
  if (symbol.consume_back(descriptor_suffix)) table[symbol] = std::move(facts);
}

}  // namespace

EntryTable read_entries(const Elf& elf) {
  EntryTable table;
  for (const ElfNote& note : elf.notes()) {
    if (note.owner != "AMDGPU" || note.type != llvm::ELF::NT_AMDGPU_METADATA) continue;
    MessagePack in(note.data);
    in.entries([&](std::string_view key) {
      if (key != "amdhsa.kernels") return in.skip();
      in.items([&] { read_kernel(in, table); });
    });
  }
  elf.for_each_defined_symbol(SymbolTable::all, [&](const ElfSymbol& symbol) {
    llvm::StringRef name = symbol.name();
    const bool is_descriptor =
        symbol.type == llvm::ELF::STT_AMDGPU_HSA_KERNEL || name.consume_back(descriptor_suffix);
    if (is_descriptor && elf.section_of(symbol) != nullptr)
      read_properties(elf.bytes_from(symbol).read<std::uint16_t>(properties_at, name), table[name]);
  });
  return table;
}

}  // namespace gfxocc::machine
