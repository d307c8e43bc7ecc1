#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gfxocc/scan.hpp"
#include "support/regex.hpp"

namespace gfxocc {

/// The user's choice of targets and kernels. Safe to use from several threads.
class Selection {
 public:
  /// Throws UsageError for an unknown target or a bad expression.
  explicit Selection(const ScanOptions& options);

  [[nodiscard]] const std::vector<Device>& devices() const { return devices_; }

  /// Whether `-t` rules out every kernel for this target or product. Empty stands for any.
  [[nodiscard]] bool excludes(const std::string& device) const;

  [[nodiscard]] bool chooses(Kernel kernel) const {
    return choose_device(kernel) && has_chosen_name(kernel);
  }

  /// Drops the kernels that are not chosen, and puts the others on the device that chose them.
  void apply(std::vector<Kernel>& kernels);
  void apply(std::vector<Function>& functions) const;

  /// If there were kernels but none was chosen: why.
  [[nodiscard]] std::optional<std::string> why_nothing_is_left() const;

  /// If some of the targets have kernels: a message for each of the others.
  [[nodiscard]] std::vector<std::string> targets_without_kernels() const;

 private:
  bool choose_device(Kernel& kernel) const;
  [[nodiscard]] bool has_chosen_name(const Kernel& kernel) const;

  const ScanOptions& options_;
  std::vector<Device> devices_;
  std::optional<Regex> name_;
  std::optional<Regex> excluded_;

  std::mutex mutex_;
  std::set<std::string> other_targets_;
  std::set<std::size_t> served_devices_;  ///< Those that can run some kernel.
  std::size_t on_chosen_targets_ = 0;
  std::size_t chosen_ = 0;
};

}  // namespace gfxocc
