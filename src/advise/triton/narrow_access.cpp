// Loads and stores of a byte or two, because Triton could not prove that they are aligned. The IR
// says which arguments are to blame, and the machine code that the accesses are narrow and hot.
#include "advise/accesses.hpp"
#include "advise/phrases.hpp"
#include "advise/triton/cures.hpp"

namespace gfxocc::advising::triton {
namespace {

/// A stream of 4 bytes a lane is no fault.
constexpr int widest_narrow_access = 2;

bool comes_from(const GlobalAccess& instruction, const UnalignedAccess& access) {
  return instruction.kind == access.kind && instruction.width == access.bytes &&
         (access.line == 0 || instruction.location.line == access.line);
}

struct NarrowAccesses {
  std::vector<UnalignedAccess> accesses;
  std::vector<TritonArgument> needs;
  const GlobalAccess* hottest = nullptr;
  int bytes_then = 0;  ///< Of the hottest.
  int elements_then = 1;

  /// Their instructions in some build of the kernel.
  [[nodiscard]] int instructions_in(const Memory& memory) const {
    return static_cast<int>(std::ranges::count_if(memory.global, [&](const GlobalAccess& each) {
      return std::ranges::any_of(accesses, [&](const auto& one) { return comes_from(each, one); });
    }));
  }
};

NarrowAccesses find_narrow_accesses(const Subject& s, const Memory& memory) {
  std::vector<const GlobalAccess*> narrow;
  for (const GlobalAccess& each : memory.global)
    if (each.width <= widest_narrow_access && s.is_hot(each.runs)) narrow.push_back(&each);
  NarrowAccesses found;
  if (narrow.empty()) return found;
  for (UnalignedAccess& access : s.kernel.triton->unaligned_accesses()) {
    const auto instruction =
        std::ranges::find_if(narrow, [&](const auto* each) { return comes_from(*each, access); });
    if (instruction == narrow.end()) continue;
    const auto rank = [](const GlobalAccess* each) {
      return std::pair(each->runs, each->kind == Access::read);
    };
    if (found.hottest == nullptr || rank(*instruction) > rank(found.hottest)) {
      found.hottest = *instruction;
      found.bytes_then = access.aligned_bytes;
    }
    found.elements_then =
        std::max(found.elements_then, access.aligned_bytes / access.element_bytes);
    for (const TritonArgument& argument : access.needs)
      if (std::ranges::count(found.needs, argument) == 0) found.needs.push_back(argument);
    found.accesses.push_back(std::move(access));
  }
  return found;
}

std::vector<std::string> names_of(const std::vector<TritonArgument>& arguments, bool pointers) {
  std::vector<std::string> names;
  for (const TritonArgument& each : arguments)
    if (each.is_pointer == pointers) names.push_back(each.name);
  return names;
}

/// "`a`, `b` and `c`"
std::string listed(std::vector<std::string> names) {
  const std::string last = concat("`", names.back(), "`");
  names.pop_back();
  return names.empty() ? last : concat("`", joined(names, "`, `"), "` and ", last);
}

/// Of the hints that Triton's manual suggests, `tl.assume` and `tl.multiple_of` on a bare argument
/// change nothing.
std::string way_to_alignment(const NarrowAccesses& found) {
  std::vector<std::string> steps;
  if (const auto pointers = names_of(found.needs, true); !pointers.empty())
    steps.push_back(concat("Pass for ", listed(pointers),
                           pointers.size() > 1 ? " tensors that are" : " a tensor that is",
                           " aligned to 16 bytes, as a new one is and a slice may not be."));
  if (const auto numbers = names_of(found.needs, false); !numbers.empty()) {
    const std::string& name = numbers.front();
    const int multiple = found.elements_then;
    steps.push_back(concat(
        "Pad the tensors so that ", listed(numbers), numbers.size() > 1 ? " are each" : " is",
        " a multiple of 16, the only alignment that Triton notes at a launch. Or, only if ",
        numbers.size() > 1 ? "they are" : "it is", " a multiple of ", multiple,
        " in every launch, begin the kernel with `", name, " = ", name, " // ", multiple, " * ",
        multiple, numbers.size() > 1 ? "` and the like" : "`",
        "; any other value then gives wrong results."));
  }
  return joined(steps, " ");
}

}  // namespace

void cure_narrow_access(Tuning& t, Pieces& pieces) {
  const Subject& s = t.s;
  const Memory* memory = s.kernel.triton ? s.code.memory() : nullptr;
  if (memory == nullptr) return;
  for (Advice& piece : pieces)
    if (piece.code == AdviceCode::narrow_access && t.program.has_fixed_layouts)
      piece.remedy =
          "Give the layout a size_per_thread that makes 16 bytes along the tensor's contiguous "
          "axis, and keep the strides and lengths multiples of 16.";
  const NarrowAccesses found = find_narrow_accesses(s, *memory);
  if (found.hottest == nullptr) return;
  const GlobalAccess& hottest = *found.hottest;
  const int instructions = found.instructions_in(*memory);

  SourceChange change;
  for (const TritonArgument& each : found.needs) change.aligned_arguments.push_back(each.name);
  const Builds builds = t.builds_of({change});
  const Trial* build = builds.empty() || !builds.front()->built.memory ? nullptr : builds.front();
  if (build != nullptr && found.instructions_in(*build->built.memory) >= instructions) return;

  // The general rule has found the same accesses, but not the arguments that are to blame.
  const std::optional<Advice> general = take_piece(pieces, {AdviceCode::narrow_access});
  Advice advice{
      .code = AdviceCode::narrow_access, .location = hottest.location, .address = hottest.address};
  s.weigh(advice, Fault::access, hottest.runs, instructions);
  // It may have seen only some of them, so its share cannot make this minor.
  if (general && !general->is_minor) {
    advice.share = general->share;
    advice.share_is_measured = general->share_is_measured;
  }
  advice.finding = concat("A global ", name_of(hottest.kind), " moves only ",
                          amount(*hottest.width, "byte"), " a lane", in_loops(hottest.loop_depth));
  advice.evidence = {concat("Triton could not prove its addresses aligned, because ",
                            listed(change.aligned_arguments),
                            found.needs.size() > 1 ? " were not multiples" : " was not a multiple",
                            " of 16 at the launch."),
                     concat("That makes ", amount(instructions, "instruction"), " such as ",
                            mnemonic_in(hottest), ".")};
  if (build != nullptr) offer_build(t, *build, advice);
  advice.change = change;
  advice.remedy = way_to_alignment(found);
  advice.outcome =
      concat(found.bytes_then, " bytes a lane", build != nullptr ? ", " : "", advice.outcome);

  // Where only the mask is to blame, a lane's neighbouring elements look like a stride.
  std::erase_if(pieces, [&](const Advice& piece) {
    const auto at = std::ranges::find(memory->global, piece.address, &GlobalAccess::address);
    return piece.code == AdviceCode::strided_global && at != memory->global.end() &&
           std::ranges::any_of(found.accesses, [&](const UnalignedAccess& each) {
             return comes_from(*at, each) && at->stride && *at->stride <= each.aligned_bytes;
           });
  });
  pieces.push_back(std::move(advice));
}

}  // namespace gfxocc::advising::triton
