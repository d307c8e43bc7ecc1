#include <llvm/ADT/STLExtras.h>

#include "compare/pairing.hpp"
#include "gfxocc/code_change.hpp"
#include "gfxocc/digest.hpp"
#include "model/note_code.hpp"
#include "scan/reread.hpp"

namespace gfxocc {
namespace {

/// Only a kernel that is decoded is held to its descriptor, so that finding goes with the digest.
void take_digest(const Kernel& from, Kernel& to) {
  to.digest = from.digest;
  for (const Note& note : from.input_notes)
    if (is(note, NoteCode::beyond_allocation) && !has_input_note(to, NoteCode::beyond_allocation))
      to.input_notes.push_back(note);
}

void read_digests(std::span<Kernel* const> kernels, std::span<const Input> inputs,
                  ScanOptions options) {
  options.pressure = {.digest = true};
  reread(kernels, inputs, std::move(options),
         [&](std::size_t index, const Kernel& again) { take_digest(again, *kernels[index]); });
}

}  // namespace

bool is_unchanged(const Kernel& before, const Kernel& after) {
  const std::uint32_t old_launch =
      before.digest ? before.digest->launch : launch_fingerprint(before);
  return before.code_hash && before.code_hash == after.code_hash &&
         resources_of(before) == resources_of(after) && old_launch == launch_fingerprint(after);
}

std::size_t add_digests(Build before, Build after, const ScanOptions& options, bool wants_all) {
  const auto own = [](std::span<Kernel> all, const Kernel* one) { return &all[one - all.data()]; };
  std::vector<Kernel*> old_kernels;
  std::vector<Kernel*> new_kernels;
  std::size_t without = 0;
  for (const Pair& pair : pair_kernels(before.kernels, after.kernels)) {
    if (pair.after == nullptr || !pair.after->code_hash) continue;
    Kernel& kernel = *own(after.kernels, pair.after);
    bool is_wanted = wants_all;
    if (pair.before != nullptr && is_unchanged(*pair.before, kernel)) {
      if (pair.before->digest && pair.before->digest->unjudged.empty())
        take_digest(*pair.before, kernel);
    } else if (pair.before != nullptr) {
      const bool can_read = !pair.before->digest && can_reread(*pair.before, before.inputs);
      if (can_read) old_kernels.push_back(own(before.kernels, pair.before));
      const bool has_old = can_read || pair.before->digest;
      without += has_old && (kernel.digest || can_reread(kernel, after.inputs)) ? 0 : 1;
      is_wanted |= has_old;
    }
    if (is_wanted && !kernel.digest) new_kernels.push_back(&kernel);
  }
  ScanOptions old_options = options;
  old_options.is_baseline = true;
  read_digests(old_kernels, before.inputs, old_options);
  read_digests(new_kernels, after.inputs, options);
  return without;
}

}  // namespace gfxocc
