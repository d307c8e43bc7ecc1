#include "scan/selection.hpp"

#include <llvm/ADT/StringExtras.h>

#include "gfxocc/names.hpp"
#include "support/format.hpp"

namespace gfxocc {

Selection::Selection(const ScanOptions& options) : options_(options) {
  for (const std::string& target : options.targets) devices_.push_back(parse_device(target));
  if (!options.kernel.empty()) name_.emplace(options.kernel);
  if (!options.exclude.empty()) excluded_.emplace(options.exclude);
}

bool Selection::excludes(const std::string& device) const {
  if (devices_.empty() || device.empty()) return false;
  const Device other = parse_device(device);
  return std::ranges::none_of(
      devices_, [&](const Device& chosen) { return chosen.runs(*other.target, other.features); });
}

bool Selection::choose_device(Kernel& kernel) const {
  if (devices_.empty() || !kernel.target) return true;
  if (kernel.compiled_for == nullptr) return false;
  for (const Device& device : devices_) {
    if (!device.runs(*kernel.compiled_for, kernel.target_features.view())) continue;
    kernel.chip = device.target != kernel.compiled_for ? device.target : nullptr;
    kernel.product = device.product;
    return true;
  }
  return false;
}

bool Selection::has_chosen_name(const Kernel& kernel) const {
  return (!name_ || name_->names(kernel)) && !(excluded_ && excluded_->names(kernel));
}

void Selection::apply(std::vector<Kernel>& kernels) {
  std::set<std::string> other_targets;
  std::set<std::size_t> served;
  std::size_t on_chosen_targets = 0;
  std::size_t kept = 0;
  for (Kernel& kernel : kernels) {
    if (!choose_device(kernel)) {
      other_targets.insert(full_target(kernel));
      continue;
    }
    ++on_chosen_targets;
    for (const auto& [index, device] : llvm::enumerate(devices_))
      if (!kernel.target || device.runs(*kernel.compiled_for, kernel.target_features.view()))
        served.insert(index);
    if (!has_chosen_name(kernel)) continue;
    if (&kernels[kept] != &kernel) kernels[kept] = std::move(kernel);
    ++kept;
  }
  kernels.resize(kept);

  const std::scoped_lock lock(mutex_);
  other_targets_.merge(other_targets);
  served_devices_.merge(served);
  on_chosen_targets_ += on_chosen_targets;
  chosen_ += kept;
}

void Selection::apply(std::vector<Function>& functions) const {
  if (devices_.empty()) return;
  std::erase_if(functions, [&](const Function& function) {
    const Target* target = find_target(function.target.view());
    return target == nullptr || std::ranges::none_of(devices_, [&](const Device& device) {
             return device.runs(*target, function.target_features.view());
           });
  });
}

std::optional<std::string> Selection::why_nothing_is_left() const {
  if (chosen_ > 0) return std::nullopt;
  if (on_chosen_targets_ > 0 && excluded_)
    return formatted("--exclude '{}'{} leaves none of {}", options_.exclude,
                     name_ ? formatted(" with -k '{}'", options_.kernel) : "",
                     counted(on_chosen_targets_, "kernel"));
  if (on_chosen_targets_ > 0)
    return formatted("no name among {} matches '{}'; without -k they are all listed",
                     counted(on_chosen_targets_, "kernel"), options_.kernel);
  if (other_targets_.empty()) return std::nullopt;
  return formatted("no kernel was built for {}; there are kernels for {}",
                   llvm::join(options_.targets, " or "), llvm::join(other_targets_, ", "));
}

std::vector<std::string> Selection::targets_without_kernels() const {
  std::vector<std::string> messages;
  for (const auto& [index, target] : llvm::enumerate(options_.targets))
    if (!served_devices_.empty() && !served_devices_.contains(index))
      messages.push_back(formatted("no kernel was built for {}, which -t names", target));
  return messages;
}

}  // namespace gfxocc
