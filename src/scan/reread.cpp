#include "scan/reread.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include <map>

#include "scan/pending_code.hpp"

namespace gfxocc {
namespace {

namespace fs = llvm::sys::fs;

bool is_same(const Kernel& left, const Kernel& right) {
  const auto identity = [](const Kernel& kernel) {
    return std::tuple(kernel.target.view(), kernel.target_features.view(), kernel.variant.view(),
                      kernel.workgroup_size, kernel.shape.value_or(Shape()),
                      kernel.dynamic_lds_bytes);
  };
  return identity(left) == identity(right) && resources_of(left) == resources_of(right);
}

bool is_from(const Kernel& kernel, const Input& input) {
  if (kernel.compiled_for == nullptr) return false;
  if (input.bytes) return kernel.file.view() == input.path;
  const std::string_view file = kernel.file.view();
  return file.starts_with(input.path) && (file == input.path || fs::is_directory(input.path)) &&
         input.path != "-" && fs::is_regular_file(file);
}

}  // namespace

bool can_reread(const Kernel& kernel, std::span<const Input> inputs) {
  return llvm::any_of(inputs, [&](const Input& input) { return is_from(kernel, input); });
}

void reread(std::span<const Kernel* const> kernels, std::span<const Input> inputs,
            ScanOptions options, const std::function<void(std::size_t, const Kernel&)>& take) {
  // A Triton cache has thousands of kernels of one name.
  const auto place_of = [](const Kernel& kernel) {
    return std::array{kernel.name.view(), kernel.file.view(), kernel.member.view()};
  };
  std::multimap<std::array<std::string_view, 3>, std::size_t> by_place;
  std::map<std::string_view, Input> files;
  for (const auto [index, kernel] : llvm::enumerate(kernels)) {
    const auto input = std::ranges::find_if(
        inputs, [&](const Input& each) { return kernel != nullptr && is_from(*kernel, each); });
    if (input == inputs.end()) continue;
    by_place.emplace(place_of(*kernel), index);
    files.try_emplace(kernel->file.view(), Input{kernel->file.str(), input->bytes});
  }
  const auto originals_of = [&](const Kernel& kernel) {
    llvm::SmallVector<std::size_t, 1> indices;
    for (auto [at, end] = by_place.equal_range(place_of(kernel)); at != end; ++at)
      if (is_same(*kernels[at->second], kernel)) indices.push_back(at->second);
    return indices;
  };
  const auto is_wanted = [&](const Kernel& kernel) { return !originals_of(kernel).empty(); };

  std::vector<bool> is_taken(kernels.size());
  const auto keep = [&](const std::vector<Kernel>& found) {
    for (const Kernel& kernel : found)
      for (const std::size_t index : originals_of(kernel))
        if (!is_taken[index]) {
          is_taken[index] = true;
          take(index, kernel);
        }
  };
  options.pressure.only = is_wanted;
  // Addresses depend on the shape, so traces stay, and with them nothing can be streamed.
  if (options.traces.empty()) {
    options.stream = [&](std::vector<Kernel> found) {
      std::erase_if(found, std::not_fn(is_wanted));
      found.shrink_to_fit();
      return [&, found = std::move(found)] { keep(found); };
    };
  }
  const auto again = llvm::make_second_range(files);
  if (!files.empty()) keep(scan({again.begin(), again.end()}, options).kernels);
}

std::vector<std::optional<Kernel>> reread(std::span<const Kernel* const> kernels,
                                          std::span<const Input> inputs, ScanOptions options) {
  std::vector<std::optional<Kernel>> result(kernels.size());
  options.progress = nullptr;
  reread(kernels, inputs, std::move(options),
         [&](std::size_t index, const Kernel& again) { result[index] = again; });
  return result;
}

std::vector<std::optional<Kernel>> reread_kept_code(std::span<const Kernel* const> kernels,
                                                    ScanOptions options) {
  const auto has_code = [](const Kernel* kernel) { return kernel != nullptr && kernel->code; };
  Report again;
  for (const Kernel* kernel : llvm::make_filter_range(kernels, has_code))
    again.kernels.push_back(*kernel);
  options.advise = false;
  analyse_pending_code(again, options);

  std::vector<std::optional<Kernel>> result(kernels.size());
  if (!again.errors.empty()) return result;  // The damaged ones are gone, and with them the order.
  for (auto next = again.kernels.begin(); auto [kernel, slot] : llvm::zip(kernels, result))
    if (has_code(kernel)) slot = std::move(*next++);
  return result;
}

}  // namespace gfxocc
