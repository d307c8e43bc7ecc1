// LLVM's own look-up by address first indexes every inlined call of a unit, and then it recurses.
// Here only functions and line sequences are indexed, and a chain is followed where it is asked
// for.
#include "debug/debug_info.hpp"

#include <llvm/DebugInfo/DWARF/DWARFCompileUnit.h>
#include <llvm/DebugInfo/DWARF/DWARFContext.h>

#include <algorithm>
#include <span>

#include "debug/debug_sections.hpp"
#include "debug/declarations.hpp"
#include "debug/dwarf_checks.hpp"

namespace gfxocc::machine {
namespace {

using LineTable = llvm::DWARFDebugLine::LineTable;
using Row = llvm::DWARFDebugLine::Row;

struct Sequence {
  Address first = 0;
  Address end = 0;
  std::span<const Row> rows;
  llvm::DWARFUnit* unit = nullptr;
};

std::string_view linkage_name_of(const llvm::DWARFDie& function) {
  const char* name = function.getSubroutineName(llvm::DINameKind::LinkageName);
  return name != nullptr ? name : "?";
}

/// Empty before DWARF 5, and where the producer left zeros for a file that it had not read.
std::string checksum_of(const LineTable& table, std::uint64_t file) {
  const llvm::MD5::MD5Result& sum = table.Prologue.getFileNameEntry(file).Checksum;
  const bool is_recorded = table.Prologue.ContentTypes.HasMD5 && (sum.low() | sum.high()) != 0;
  return is_recorded ? sum.digest().str().str() : "";
}

std::uint64_t attribute(const llvm::DWARFDie& entry, llvm::dwarf::Attribute name) {
  return llvm::dwarf::toUnsigned(entry.find(name), 0);
}

std::vector<std::pair<Address, Address>> ranges_of(const llvm::DWARFDie& entry) {
  std::vector<std::pair<Address, Address>> ranges;
  if (const auto found = llvm::expectedToOptional(entry.getAddressRanges()))
    for (const llvm::DWARFAddressRange& range : *found)
      if (range.valid()) ranges.emplace_back(range.LowPC, range.HighPC);
  return ranges;
}

/// One of the address ranges of an entry.
struct Piece {
  Address first = 0;
  Address end = 0;
  llvm::DWARFDie entry;
};

/// A kernel with preloaded arguments starts with a header that may have no line.
Address first_with_line(DebugInfo& info, const FunctionSymbol& function) {
  Address inside = function.address;
  while (inside < function.address + function.code.size() && !info.position_of(inside)) inside += 4;
  return inside;
}

}  // namespace

struct DebugInfo::State {
  State(const CodeObject& object, SourceFiles& files) : object(object), files(files) {}

  const CodeObject& object;
  SourceFiles& files;
  DebugSections sections;
  std::unique_ptr<llvm::DWARFContext> context;
  std::vector<Sequence> sequences;  ///< By address.
  llvm::DenseMap<std::pair<const llvm::DWARFUnit*, std::uint64_t>, std::optional<std::uint32_t>>
      file_numbers;
  std::map<const llvm::DWARFUnit*, std::map<Address, llvm::DWARFDie>> functions;
  std::map<const llvm::DWARFUnit*, std::vector<StaticVariable>> unit_variables;
  std::map<llvm::DWARFDie, std::vector<Piece>> children;  ///< Of each parent, by address.

  /// The row that was last looked up. Instructions are mostly asked for in order.
  struct Cursor {
    const Sequence* sequence = nullptr;
    std::size_t row = 0;
    Position position;
  } cursor;

  void read_line_tables() {
    sections = debug_sections_of(object);
    context = llvm::DWARFContext::create(sections, sizeof(Address), /*isLittleEndian=*/true,
                                         llvm::consumeError, llvm::consumeError);
    for (const auto& unit : context->compile_units()) {
      if (!is_safe_for_llvm(*unit)) continue;
      const LineTable* table = context->getLineTableForUnit(unit.get());
      if (table == nullptr) continue;
      for (const auto& sequence : table->Sequences)
        sequences.push_back(
            {sequence.LowPC, sequence.HighPC,
             std::span(table->Rows).first(sequence.LastRowIndex).subspan(sequence.FirstRowIndex),
             unit.get()});
    }
    std::ranges::sort(sequences, {},
                      [](const Sequence& each) { return std::pair(each.first, each.end); });
  }

  const Sequence* sequence_at(Address address) {
    if (!context) read_line_tables();
    const auto after = std::ranges::upper_bound(sequences, address, {}, &Sequence::first);
    if (after == sequences.begin() || address >= std::prev(after)->end) return nullptr;
    return &*std::prev(after);
  }

  Position position_in(llvm::DWARFUnit* unit, std::uint64_t file, std::uint64_t line) {
    const auto [entry, is_new] = file_numbers.try_emplace({unit, file});
    if (is_new) {
      const LineTable* table = context->getLineTableForUnit(unit);
      std::string name;
      if (table != nullptr &&
          table->getFileNameByIndex(
              file, "", llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath, name))
        entry->second = files.add(
            {name, llvm::StringRef(unit->getCompilationDir()).str(), checksum_of(*table, file)});
    }
    if (!entry->second || line == 0) return {};
    return {*entry->second, static_cast<std::uint32_t>(line)};
  }

  Position call_of(const llvm::DWARFDie& inlined) {
    return position_in(inlined.getDwarfUnit(), attribute(inlined, llvm::dwarf::DW_AT_call_file),
                       attribute(inlined, llvm::dwarf::DW_AT_call_line));
  }

  /// Moves the cursor to the row of an address. False if it has none.
  bool seek(Address address) {
    constexpr std::size_t most_steps = 8;
    const auto start_of = [](const Row& row) { return row.Address.Address; };
    const Sequence* sequence = cursor.sequence;
    if (sequence == nullptr || address < sequence->first || address >= sequence->end)
      sequence = sequence_at(address);
    if (sequence == nullptr) return false;
    const std::span<const Row> rows = sequence->rows;
    const bool goes_on = sequence == cursor.sequence && start_of(rows[cursor.row]) <= address;
    const auto has_passed = [&](std::size_t row) {
      return row < rows.size() && start_of(rows[row]) <= address;
    };
    if (goes_on && !has_passed(cursor.row + 1)) return true;
    std::size_t after = cursor.row + 1;
    if (goes_on && !has_passed(after + most_steps))
      while (has_passed(after)) ++after;
    else
      after = std::ranges::upper_bound(rows, address, {}, start_of) - rows.begin();
    if (after == 0) return false;
    const Row& row = rows[after - 1];
    cursor = {sequence, after - 1, position_in(sequence->unit, row.File, row.Line)};
    return true;
  }

  /// The child, of a function or of a block in it, that covers an address.
  llvm::DWARFDie child_at(const llvm::DWARFDie& parent, Address address) {
    const auto [known, is_new] = children.try_emplace(parent);
    std::vector<Piece>& pieces = known->second;
    if (is_new) {
      for (llvm::DWARFDie child = parent.getFirstChild(); child && !child.isNULL();
           child = child.getSibling())
        for (const auto& [first, end] : ranges_of(child))
          if (first < end) pieces.push_back({first, end, child});
      std::ranges::sort(pieces, {}, &Piece::first);
    }
    const auto after = std::ranges::upper_bound(pieces, address, {}, &Piece::first);
    return after != pieces.begin() && address < std::prev(after)->end ? std::prev(after)->entry
                                                                      : llvm::DWARFDie();
  }

  /// `inside` is any of its addresses that has a line.
  llvm::DWARFDie entry_of(const FunctionSymbol& function, Address inside) {
    const Sequence* sequence = sequence_at(inside);
    if (sequence == nullptr) return {};
    const auto [known, is_new] = functions.try_emplace(sequence->unit);
    if (is_new) {
      for (const llvm::DWARFDebugInfoEntry& each : sequence->unit->dies()) {
        const llvm::DWARFDie entry(sequence->unit, &each);
        if (!entry.isSubprogramDIE()) continue;
        if (const auto start = llvm::dwarf::toAddress(entry.find(llvm::dwarf::DW_AT_low_pc)))
          known->second.emplace(*start, entry);
      }
    }
    const auto after = known->second.upper_bound(function.address);
    if (after == known->second.begin()) return {};
    // In code object v2 a function starts with its header.
    const llvm::DWARFDie entry = std::prev(after)->second;
    return entry.addressRangeContainsAddress(function.address) ? entry : llvm::DWARFDie();
  }
};

DebugInfo::DebugInfo(const CodeObject& object, SourceFiles& files)
    : state_(std::make_unique<State>(object, files)) {}

DebugInfo::~DebugInfo() = default;

Position DebugInfo::position_of(Address address) {
  return state_->seek(address) ? state_->cursor.position : Position();
}

std::vector<Scope> DebugInfo::scopes_of(Address address, const FunctionSymbol& function) {
  std::vector<Scope> scopes{{std::string(function.name), {}}};
  for (llvm::DWARFDie entry = state_->entry_of(function, address); entry;
       entry = state_->child_at(entry, address)) {
    if (entry.getTag() != llvm::dwarf::DW_TAG_inlined_subroutine) continue;
    scopes.back().position = state_->call_of(entry);
    scopes.push_back({std::string(linkage_name_of(entry)), {}});
  }
  scopes.back().position = position_of(address);
  std::ranges::reverse(scopes);
  return scopes;
}

std::vector<InlinedScope> DebugInfo::inlined_scopes_of(const FunctionSymbol& function) {
  std::vector<InlinedScope> scopes;
  std::vector<std::pair<llvm::DWARFDie, std::optional<int>>> waiting;
  if (const llvm::DWARFDie entry = state_->entry_of(function, first_with_line(*this, function)))
    waiting.emplace_back(entry, std::nullopt);
  while (!waiting.empty()) {
    auto [entry, parent] = waiting.back();
    waiting.pop_back();
    if (entry.getTag() == llvm::dwarf::DW_TAG_inlined_subroutine) {
      scopes.push_back({parent, linkage_name_of(entry), state_->call_of(entry), ranges_of(entry)});
      parent = static_cast<int>(scopes.size() - 1);
    }
    for (llvm::DWARFDie child = entry.getFirstChild(); child && !child.isNULL();
         child = child.getSibling())
      waiting.emplace_back(child, parent);
  }
  return scopes;
}

Declarations DebugInfo::declarations_of(const FunctionSymbol& function) {
  const llvm::DWARFDie entry = state_->entry_of(function, first_with_line(*this, function));
  if (!entry) return {};
  const auto [known, is_new] = state_->unit_variables.try_emplace(entry.getDwarfUnit());
  if (is_new) known->second = variables_of_unit(entry.getDwarfUnit()->getUnitDIE());
  Declarations found = declarations_in(entry);
  llvm::append_range(found.shared, known->second);
  return found;
}

Position DebugInfo::definition_of(const FunctionSymbol& function) {
  if (const llvm::DWARFDie entry = state_->entry_of(function, function.address))
    if (const auto file = llvm::dwarf::toUnsigned(entry.find(llvm::dwarf::DW_AT_decl_file)))
      if (const Position declared = state_->position_in(
              entry.getDwarfUnit(), *file, attribute(entry, llvm::dwarf::DW_AT_decl_line)))
        return declared;
  // A kernel with preloaded arguments starts with a header that may have no line.
  for (std::size_t offset = 0; offset < function.code.size(); offset += 4)
    if (position_of(function.address + offset))
      return scopes_of(function.address + offset, function).back().position;
  return {};
}

}  // namespace gfxocc::machine
