// The rows are made into a listing, with their addresses and their lines, and that is assembled.
#include "read/profiles/profile_input.hpp"

#include <llvm/ADT/StringExtras.h>

#include "model/note_code.hpp"
#include "read/listings/excerpts.hpp"
#include "read/listings/machine_code.hpp"
#include "read/logs/unsaid.hpp"
#include "read/profiles/code_profile.hpp"

namespace gfxocc {
namespace {

/// A profile does not name its GPU. These have a profiler that writes one. Of two that take the
/// same text the older comes first, since an assembler also knows the older spellings.
constexpr std::array profiled_targets{"gfx942",  "gfx950",  "gfx90a", "gfx908",
                                      "gfx1030", "gfx1100", "gfx1201"};

/// One unit that covers a section, without which no reader looks at the line table.
constexpr std::string_view debug_unit = R"(.section .debug_abbrev
.byte 1, 0x11, 0, 0x10, 0x17, 0x11, 0x01, 0x12, 0x06, 0, 0, 0
.section .debug_info
.long 24
.short 4
.long 0
.byte 8, 1
.long 0
.quad .Lfirst
.long .Llast - .Lfirst
)";

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return quoted + '"';
}

bool has_instruction(const MeasuredFunction& function, std::string_view start) {
  return llvm::any_of(function.instructions,
                      [&](const auto& each) { return each.second.text.starts_with(start); });
}

bool is_kernel(const MeasuredFunction& function) {
  return has_instruction(function, "s_endpgm") ||
         !(has_instruction(function, "s_setpc") || has_instruction(function, "s_set_pc"));
}

/// Takes the functions in the order of their code objects and addresses. Those of a later code
/// object that would overlap an earlier one are moved behind it.
class ProfileListing {
 public:
  void add(const std::string& name, const MeasuredFunction& function) {
    constexpr std::uint64_t largest_gap = 1 << 26;
    constexpr std::uint64_t longest_instruction = 20;
    std::uint64_t start = function.address + shift_;
    if (start < last_ + (last_ == 0 ? 0 : 4) || start - last_ > largest_gap) {
      start = round_up(last_ + longest_instruction, 256);
      shift_ = start - function.address;
    }
    last_ = start + function.instructions.rbegin()->first;
    if (last_ > 2 * largest_gap) fail("its code is spread over more than 128 MiB");
    text_ += formatted(".org {0}, 0xff\n.type \"{1}\",@function\n\"{1}\":\n", start, name);
    for (const auto& [offset, each] : function.instructions) {
      if (!is_instruction_line(each.text) || each.text.find_first_of("\r\n") != std::string::npos)
        fail("its row for the address {} holds no GPU instruction", function.address + offset);
      // What never ran may be absent, and the gap then decodes as nothing.
      text_ += formatted(".org {}, 0xff\n{}{}\n", start + offset, line_of(each.source), each.text);
    }
    text_ += formatted(".size \"{0}\", . - \"{0}\"\n", name);
  }

  [[nodiscard]] std::string text() const {
    return formatted(".text\n.Lfirst:\n{}.Llast:\n{}", text_, files_.empty() ? "" : debug_unit);
  }

 private:
  std::string line_of(llvm::StringRef source) {
    const auto [file, digits] = source.rsplit(':');
    std::uint32_t line = 0;
    if (file.empty() || !llvm::to_integer(digits, line, 10))
      return files_.empty() ? "" : ".loc 1 0\n";
    const auto [known, is_new] = files_.try_emplace(file.str(), files_.size() + 1);
    return formatted("{}.loc {} {}\n",
                     is_new ? formatted(".file {} {}\n", known->second, in_quotes(file)) : "",
                     known->second, line);
  }

  std::string text_;
  std::uint64_t shift_ = 0;
  std::uint64_t last_ = 0;  ///< Where the last instruction starts.
  std::map<std::string, std::size_t> files_;
};

struct ProfileObject {
  Outline outline;
  Assembled assembled;
};

/// Absent if the device lacks an instruction, or has one too long for its place.
std::optional<ProfileObject> assemble_for(const Device& device, const Part& listing) try {
  Outline outline = read_outline(listing.bytes.view(), device);
  outline.has_line_table = true;  // The lines of the listing itself would mean nothing.
  Assembled assembled = assemble_listing(outline, listing);
  if (assembled.instructions_left_out > 0) return std::nullopt;
  return ProfileObject{std::move(outline), std::move(assembled)};
} catch (const WorkerRefusal&) {
  return std::nullopt;
}

ProfileObject assemble_profile(const Part& listing) {
  if (const std::optional<Device> device = listing.place.options->only_device()) {
    if (auto object = assemble_for(*device, listing)) return std::move(*object);
    fail("its instructions are not those of {}; name the GPU that was profiled with -t",
         device->target->name);
  }
  for (const char* name : profiled_targets)
    if (auto object = assemble_for({find_target(name)}, listing)) return std::move(*object);
  fail("its instructions fit none of the usual targets; name the GPU that was profiled with -t");
}

void open_functions(std::vector<const ProfiledFunction*> functions, const Part& part,
                    Contents& contents) {
  std::ranges::sort(functions, {}, [](const ProfiledFunction* each) {
    return std::tuple(each->code_object, each->address, each);
  });
  ProfileListing listing;
  const auto measured = std::make_shared<MeasuredCode>(MeasuredCode{functions.front()->kind});
  std::vector<std::string> kernels;
  for (const ProfiledFunction* function : functions) {
    std::string name = function->name;
    if (name.empty() || in_quotes(name) != '"' + name + '"' || measured->functions.contains(name))
      name = stand_in_name("kernel", measured->functions.size());
    listing.add(name, *function);
    measured->functions[name] = std::make_shared<const MeasuredFunction>(*function);
    if (is_kernel(*function)) kernels.push_back(name);
  }

  const Part text{Bytes(listing.text()), part.place};
  ProfileObject object = assemble_profile(text);
  for (const std::string& name : kernels) {
    Kernel& kernel = contents.kernels.emplace_back(object.outline.target.new_kernel());
    kernel.name = name;
    kernel.measured = measured;
    assume_mode(kernel, part.place.options->wave_size, wave_size_of(object.outline, text));
    if (!part.place.options->only_device())
      add_note(kernel, NoteCode::inferred_target,
               "The profile does not name its GPU, so the target is the first that has all its "
               "instructions; -t overrides it.");
  }
  contents.code.elf = Bytes(std::move(object.assembled.object));
}

}  // namespace

void open_code_profile(const Part& part, Contents& contents) {
  contents.why_empty =
      "it has a thread trace or PC samples; name the file itself, or give it with --trace beside "
      "the program that was profiled";
  if (part.place.role != Role::named) return;
  contents.why_empty = "no instruction of this profile ran; profile a dispatch that does more work";
  CodeProfile profile;
  profile.add_file(part.bytes.view(), {});
  std::vector<const ProfiledFunction*> functions;
  for (const ProfiledFunction& function : profile.functions()) functions.push_back(&function);
  if (!functions.empty()) open_functions(std::move(functions), part, contents);
}

}  // namespace gfxocc
