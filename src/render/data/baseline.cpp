#include "model/note_code.hpp"
#include "render/columns/digest.hpp"
#include "render/columns/from_fields.hpp"
#include "render/comparisons.hpp"
#include "render/data/json_document.hpp"

namespace gfxocc {
namespace {

/// These notes are facts that the counts do not hold, and that the gate reads.
std::vector<Note> stored_notes(const Kernel& kernel) {
  std::vector<Note> kept;
  if (kernel.lacks_dynamic_lds()) kept.push_back(make_note(NoteCode::dynamic_lds_unknown, ""));
  for (const Note& note : kernel.input_notes)
    if (is(note, NoteCode::hidden_code) || is(note, NoteCode::beyond_allocation))
      kept.push_back(note);
  return kept;
}

constexpr auto stored_note_columns = std::to_array<Column<Note>>({
    {"code", [](const Note& note) -> Cell { return std::string_view(note.code); }},
    {.key = "text",
     .get = [](const Note& note) { return Cell::unless_empty(note.text); },
     .presence = Presence::if_known},
});

constexpr auto baseline_columns = std::to_array<Column<Kernel>>({
    {.key = "notes",
     .presence = Presence::if_known,
     .append_json =
         [](const Kernel& kernel, Buffer& out) {
           append_json_objects<Note>(stored_note_columns, stored_notes(kernel), out);
         },
     .has = [](const Kernel& kernel) { return !stored_notes(kernel).empty(); }},
    {.key = "digest",
     .presence = Presence::if_known,
     .append_json = [](const Kernel& kernel, Buffer& out) { append_digest(*kernel.digest, out); },
     .has = [](const Kernel& kernel) { return kernel.digest != nullptr; }},
});

}  // namespace

void write_baseline(const Output& output, std::span<const Kernel> kernels) {
  static constexpr auto columns =
      in_a_row(columns_of<fields::kernel, FieldSet::baseline>, baseline_columns);
  JsonDocument document(output);
  document.list<Kernel>("kernels", columns, kernels);
  // A later version has more rules, and must not take what those find for new faults.
  document.list("rules", advice_kinds.size(), [](std::size_t index, Buffer& out) {
    Cell(advice_kinds.at(index).name).append_json(out);
  });
  document.finish({});
}

}  // namespace gfxocc
