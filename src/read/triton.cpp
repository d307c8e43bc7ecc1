#include "read/triton.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "support/input_error.hpp"
#include "support/json_input.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

namespace path = llvm::sys::path;

std::string without_extension(llvm::StringRef file) {
  return file.drop_back(path::extension(file).size()).str();
}

bool has_extension(llvm::StringRef file, std::initializer_list<llvm::StringRef> extensions) {
  return llvm::is_contained(extensions, path::extension(file).lower());
}

/// The options that an autotuner varies, leaving out those that have their usual value.
std::string variant_of(const JsonObject& settings) {
  constexpr std::array<std::pair<const char*, int>, 6> usual_values{{{"num_warps", -1},
                                                                     {"num_stages", -1},
                                                                     {"num_ctas", 1},
                                                                     {"waves_per_eu", 0},
                                                                     {"matrix_instr_nonkdim", 0},
                                                                     {"kpack", 1}}};
  std::vector<std::string> terms;
  for (const auto& [key, usual] : usual_values)
    if (const auto value = settings.count(key); value && *value != usual)
      terms.push_back(formatted("{}={}", key, *value));
  return llvm::join(terms, " ");
}

void apply(const JsonObject& settings, Kernel& kernel) {
  kernel.variant = variant_of(settings);
  kernel.uses_dynamic_lds = true;
  kernel.dynamic_lds_bytes = settings.count("shared");
  // Triton compiles for exactly this size. The code object knows the wave size in every version.
  const int warps = settings.count("num_warps", max_workgroup_size).value_or(0);
  if (warps == 0 || kernel.mode.wave_size == 0) return;
  kernel.offer_workgroup_size(warps * kernel.mode.wave_size, SizeSource::launch);
}

}  // namespace

TritonCopies::TritonCopies(const std::vector<std::string>& paths) {
  for (const std::string& file : paths)
    if (has_extension(file, {".hsaco"})) stems_.insert(without_extension(file));
}

bool TritonCopies::includes(std::string_view file) const {
  if (stems_.empty() ||
      !has_extension(file, {".amdgcn", ".json", ".llir", ".source", ".ttgir", ".ttir"}))
    return false;
  return path::filename(file).starts_with("__grp__") || stems_.contains(without_extension(file));
}

void apply_triton_settings(const Place& place, Contents& contents) {
  if (!place.neighbours || contents.kernels.empty()) return;
  if (!has_extension(place.path, {".hsaco", ".amdgcn", ".llir"})) return;
  const std::string json_path = without_extension(place.path) + ".json";
  const std::optional<Bytes> file = place.neighbours->open(json_path);
  if (!file) return;
  try {
    const Bytes text = as_text(*file).value_or(Bytes());
    if (const JsonObject settings = JsonObject::parse(text.view()); settings.has("num_warps"))
      for (Kernel& kernel : contents.kernels) apply(settings, kernel);
  } catch (const InputError& error) {
    contents.errors.push_back(formatted(
        "its LDS at launch is unknown, because of {} beside it: {}; have Triton compile it again",
        path::filename(json_path).str(), error.what()));
    for (Kernel& kernel : contents.kernels) kernel.uses_dynamic_lds = true;
  }
}

}  // namespace gfxocc
