#include "read/logs/limit_errors.hpp"

#include <llvm/ADT/STLExtras.h>
#include <re2/re2.h>

#include <map>

#include "gfxocc/analysis.hpp"
#include "model/note_code.hpp"
#include "read/logs/unsaid.hpp"
#include "support/bounds.hpp"
#include "support/demangle.hpp"
#include "support/format.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

using Exceeded = LimitError::Resource;

/// The wave size with which the target has this limit of scratch.
std::optional<int> wave_size_with_limit(const Target& target, std::optional<ByteCount> limit) {
  for (const int wave_size : {32, 64})
    if (offers_wave_size(target, wave_size) && make_unit(target, {wave_size}).max_scratch == limit)
      return wave_size;
  return std::nullopt;
}

/// -Wframe-larger-than has the same words for a limit of the user's choice, also in host code.
bool is_limit_of_hardware(const LimitError& error) {
  return error.resource != Exceeded::scratch || !error.limit ||
         llvm::any_of(targets, [&](const Target& target) {
           return wave_size_with_limit(target, error.limit).has_value();
         });
}

std::optional<LimitError> parse_limit_error(std::string_view line) {
  static const RE2 from_llvm(
      R"re((local memory|stack frame size) \((\d+)\) exceeds limit(?: \((\d+)\))?(?: in (?:function )?(?:['‘"`](.*)['’"`]|(\S+)))?)re");
  static const RE2 from_old_llvm(
      R"re((local memory|stack size) limit exceeded \((\d+)\) in (\S+))re");
  static const RE2 from_triton(
      R"(out of resource: (shared memory|threads), Required: (\d+), Hardware limit: (\d+))");
  LimitError error{};
  std::string resource;
  std::string limit;
  std::string bare_name;
  if (!RE2::PartialMatch(line, from_llvm, &resource, &error.bytes, &limit, &error.name,
                         &bare_name) &&
      !RE2::PartialMatch(line, from_old_llvm, &resource, &error.bytes, &bare_name) &&
      !RE2::PartialMatch(line, from_triton, &resource, &error.bytes, &limit))
    return std::nullopt;
  error.name += bare_name;
  error.resource = resource == "shared memory" ? Exceeded::dynamic_lds : Exceeded::lds;
  if (resource == "threads") error.resource = Exceeded::threads;
  if (resource.starts_with("stack")) error.resource = Exceeded::scratch;
  if (ByteCount most = 0; llvm::to_integer(limit, most)) error.limit = most;
  if (contains(line, "warning:") || contains(line, "-Wframe-larger") ||
      !is_limit_of_hardware(error))
    return std::nullopt;
  return error;
}

std::optional<ByteCount>& exceeded_count(Kernel& kernel, Exceeded resource) {
  if (resource == Exceeded::scratch) return kernel.scratch_bytes;
  return resource == Exceeded::lds ? kernel.lds_bytes : kernel.dynamic_lds_bytes;
}

std::string_view unit_of_count(Exceeded resource) {
  if (resource == Exceeded::threads) return "threads";
  return resource == Exceeded::scratch ? "bytes of stack" : "bytes of LDS";
}

void take_count(const LimitError& error, Kernel& kernel) {
  if (error.resource >= Exceeded::dynamic_lds) kernel.language = Language::triton;
  if (error.resource != Exceeded::threads) {
    if (error.bytes <= UINT32_MAX) exceeded_count(kernel, error.resource) = error.bytes;
  } else if (error.bytes > 0 && error.bytes <= largest_count) {
    kernel.offer_workgroup_size(static_cast<int>(error.bytes), SizeSource::launch);
  }
}

/// The limit of scratch tells the wave size, which the rest of a log does not.
void take_wave_size(const LimitError& error, Kernel& kernel) {
  if (error.resource != Exceeded::scratch || kernel.compiled_for == nullptr) return;
  const std::optional<int> wave_size = wave_size_with_limit(*kernel.compiled_for, error.limit);
  if (!wave_size || *wave_size == kernel.mode.wave_size) return;
  std::erase_if(kernel.input_notes,
                [](const Note& note) { return is(note, NoteCode::assumed_mode); });
  assume_mode(kernel, wave_size);
}

/// Absent if the model, too, finds the kernel over the limit.
std::optional<std::string> why_not_shown(const LimitError& error, const Kernel& kernel) {
  if (error.bytes > (error.resource == Exceeded::threads ? largest_count : UINT32_MAX))
    return "that is more than gfxocc can count";
  if (kernel.compiled_for == nullptr) return "give the target with -t";
  if (error.resource == Exceeded::threads) {
    if (error.bytes > max_workgroup_size) return std::nullopt;
    return "its registers allow fewer, so pass its entry in Triton's cache";
  }
  const Unit unit = unit_of(kernel);
  if (error.bytes > (error.resource == Exceeded::scratch ? unit.max_scratch : unit.max_lds))
    return std::nullopt;
  return formatted("{} has room for that, so the build was for another target",
                   kernel.target.view());
}

}  // namespace

bool mentions_limit(std::string_view text) {
  return contains(text, "exceeds limit") || contains(text, "limit exceeded") ||
         contains(text, "Hardware limit");
}

std::vector<LimitError> limit_errors_in(std::string_view text) {
  static const RE2 summary(R"(errors? generated when compiling for (gfx[\w-]+))");
  std::vector<LimitError> errors;
  if (!mentions_limit(text)) return errors;
  std::size_t summed_up = 0;
  for (const std::string_view line : lines_of(text)) {
    if (std::optional<LimitError> error =
            mentions_limit(line) ? parse_limit_error(line) : std::nullopt)
      errors.push_back(std::move(*error));
    if (std::string target; summed_up < errors.size() && RE2::PartialMatch(line, summary, &target))
      while (summed_up < errors.size()) errors[summed_up++].target = target;
  }
  return errors;
}

void add_kernels_over_limits(std::span<const LimitError> errors, const TargetId& target,
                             const Place& place, Contents& contents) {
  if (errors.empty()) return;
  // Clang demangles the name in one of these errors, and not in the other or in remarks.
  std::multimap<std::string, std::size_t> positions;
  for (const auto [position, kernel] : llvm::enumerate(contents.kernels))
    positions.emplace(demangled(kernel.name.view()), position);
  const bool is_target_given = place.options->only_device().has_value();

  std::size_t nameless = 0;
  for (const LimitError& error : errors) {
    const TargetId own =
        is_target_given || error.target.empty() ? target : parse_target_id(error.target);
    const std::string name = error.name.empty() ? stand_in_name("kernel", nameless++) : error.name;
    const auto [first, last] = positions.equal_range(demangled(name));
    auto found = std::find_if(first, last, [&](const auto& entry) {
      Kernel& kernel = contents.kernels[entry.second];
      return exceeded_count(kernel, error.resource).value_or(error.bytes) == error.bytes &&
             (!kernel.target || kernel.target.view() == own.name.view());
    });
    const bool is_new = found == last;
    if (is_new) {
      found = positions.emplace(demangled(name), contents.kernels.size());
      contents.kernels.emplace_back().name = name;
    }
    Kernel& kernel = contents.kernels[found->second];
    if (!kernel.target && own.name) {
      kernel.target = own.name;
      kernel.target_features = own.features;
      kernel.compiled_for = own.known;
      assume_mode(kernel, place.options->wave_size);
      if (!is_target_given)
        add_note(kernel, NoteCode::inferred_target,
                 "The target is taken from the compiler's messages or the echoed command; -t "
                 "overrides it.");
    }
    take_count(error, kernel);
    take_wave_size(error, kernel);
    if (const std::optional<std::string> why = why_not_shown(error, kernel))
      contents.skipped.push_back(formatted("the build stopped because {} needs {} {}; {}", name,
                                           error.bytes, unit_of_count(error.resource), *why));
  }
}

}  // namespace gfxocc
