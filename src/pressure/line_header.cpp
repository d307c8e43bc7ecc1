// The layout is that of section 6.2.4 of the DWARF 5 standard.
#include "pressure/line_header.hpp"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>

namespace gfxocc::pressure {
namespace {

namespace dwarf = llvm::dwarf;

bool is_allowed_in_header(std::uint64_t form) {
  return llvm::is_contained<std::uint64_t>(
      {dwarf::DW_FORM_string, dwarf::DW_FORM_line_strp, dwarf::DW_FORM_strp, dwarf::DW_FORM_udata,
       dwarf::DW_FORM_data1, dwarf::DW_FORM_data2, dwarf::DW_FORM_data4, dwarf::DW_FORM_data8,
       dwarf::DW_FORM_data16, dwarf::DW_FORM_block},
      form);
}

/// Steps over the list of folders or of files, if it is sound.
bool skip_entries(const llvm::DataExtractor& data, std::uint64_t& at, dwarf::FormParams sizes) {
  llvm::SmallVector<dwarf::Form> forms;
  for (int left = data.getU8(&at); left > 0; --left) {
    data.getULEB128(&at);  // What the field holds.
    const std::uint64_t form = data.getULEB128(&at);
    if (!is_allowed_in_header(form)) return false;
    forms.push_back(static_cast<dwarf::Form>(form));
  }
  for (std::uint64_t left = data.getULEB128(&at); left > 0; --left) {
    const std::uint64_t start = at;
    for (const dwarf::Form form : forms) llvm::DWARFFormValue::skipValue(form, data, &at, sizes);
    if (at <= start || at > data.size()) return false;
  }
  return true;
}

}  // namespace

bool has_safe_line_header(llvm::DWARFUnit& unit) {
  const auto offset = dwarf::toSectionOffset(unit.getUnitDIE().find(dwarf::DW_AT_stmt_list));
  if (!offset) return false;
  const llvm::DWARFDataExtractor data(unit.getContext().getDWARFObj(), unit.getLineSection(),
                                      /*IsLittleEndian=*/true, unit.getAddressByteSize());
  std::uint64_t at = *offset + unit.getLineTableOffset();
  const dwarf::DwarfFormat format = data.getInitialLength(&at).second;
  const std::uint16_t version = data.getU16(&at);
  if (version < 5) return true;

  const dwarf::FormParams sizes{version, data.getU8(&at), format};
  constexpr int fields_before_opcode_base = 5;
  at += 1 + sizes.getDwarfOffsetByteSize() + fields_before_opcode_base;
  const std::uint8_t opcode_base = data.getU8(&at);
  at += std::max(opcode_base - 1, 0);
  const bool has_sound_folders = skip_entries(data, at, sizes);
  return has_sound_folders && skip_entries(data, at, sizes);
}

}  // namespace gfxocc::pressure
