// The kinds of note. Users see only their names, which are promised (docs/json.md).
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "gfxocc/kernel.hpp"

namespace gfxocc {

enum class NoteCode : std::uint8_t {
#define GFXOCC_NOTE(code, weight) code,
#include "model/note_codes.def"
};

struct NoteKind {
  enum Weight : std::uint8_t {
    remark,
    assumption,  ///< A verdict is only as good as this, so `check` prints it.
  };
  std::string_view name;
  Weight weight;
};

/// In the order of `NoteCode`.
inline constexpr auto note_kinds = std::to_array<NoteKind>({
#define GFXOCC_NOTE(code, weight) {#code, NoteKind::weight},
#include "model/note_codes.def"
});

constexpr std::string_view name_of(NoteCode code) {
  return note_kinds.at(static_cast<std::size_t>(code)).name;
}

/// False also for a name that only a later version knows.
constexpr bool is_assumption(std::string_view name) {
  const auto found = std::ranges::find(note_kinds, name, &NoteKind::name);
  return found != note_kinds.end() && found->weight == NoteKind::assumption;
}

inline bool is(const Note& note, NoteCode code) { return note.code == name_of(code); }

inline bool has_input_note(const Kernel& kernel, NoteCode code) {
  return std::ranges::any_of(kernel.input_notes, [&](const Note& note) { return is(note, code); });
}

inline Note make_note(NoteCode code, std::string text) {
  return {std::string(name_of(code)), std::move(text)};
}

inline void add_note(Kernel& kernel, NoteCode code, std::string text) {
  kernel.input_notes.push_back(make_note(code, std::move(text)));
}

}  // namespace gfxocc
