#include "gfxocc/product.hpp"

#include <algorithm>
#include <vector>

#include "gfxocc/error.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace {

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), detail::lower);
  return lowered;
}

std::string product_key(std::string_view name) {
  std::string key = lower_case(name);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  for (const std::string_view brand : {"amd", "instinct", "radeon", "rx", "ai", "pro"})
    if (key.starts_with(brand)) key.erase(0, brand.size());
  if (key.ends_with("graphics")) key.resize(key.rfind("graphics"));
  return key;
}

std::size_t common_prefix(std::string_view left, std::string_view right) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

std::string similar_devices(std::string_view name) {
  const std::string key = product_key(name);
  std::vector<std::string> similar;
  std::size_t longest = 2;
  const auto consider = [&](std::string_view candidate) {
    const std::size_t shared = common_prefix(key, product_key(candidate));
    if (shared > longest) similar.clear();
    if (shared >= longest) similar.emplace_back(candidate);
    longest = std::max(longest, shared);
  };
  for (const Target& target : targets) consider(target.name);
  for (const Product& product : products) consider(product.name);
  if (similar.empty() || similar.size() > 8) return "";
  return concat(" (similar: ", joined(similar, ", "), ")");
}

std::string parse_features(std::string_view text) {
  std::vector<std::string> features;
  std::size_t understood = 0;
  for (const std::string_view feature : {"sramecc+", "sramecc-", "xnack+", "xnack-"}) {
    if (text.find(concat(":", feature)) == std::string_view::npos) continue;
    features.emplace_back(feature);
    understood += feature.size() + 1;
  }
  if (understood != text.size())
    throw UsageError(concat("unknown target feature in '", text,
                            "'; the features are :xnack+, :xnack-, :sramecc+ and :sramecc-"));
  return joined(features, ":");
}

}  // namespace

const Product* find_product(std::string_view name) {
  static const auto keys = [] {
    std::array<std::string, products.size()> all;
    std::ranges::transform(products, all.begin(), product_key, &Product::name);
    return all;
  }();
  const auto index = std::ranges::find(keys, product_key(name)) - keys.begin();
  return index == std::ssize(keys) ? nullptr : &products.at(index);
}

bool Device::runs(const Target& compiled_for, std::string_view compiled_features) const {
  const auto conflict = [&](std::string_view ours, std::string_view theirs) {
    return features.find(ours) != std::string::npos &&
           compiled_features.find(theirs) != std::string_view::npos;
  };
  return runs_on(compiled_for, *target) && !conflict("xnack+", "xnack-") &&
         !conflict("xnack-", "xnack+") && !conflict("sramecc+", "sramecc-") &&
         !conflict("sramecc-", "sramecc+");
}

Device parse_device(std::string_view name) {
  const std::string_view chip = name.substr(0, name.find(':'));
  Device device{.target = find_target(chip)};
  if (device.target == nullptr) {
    device.product = find_product(chip);
    if (device.product == nullptr)
      throw UsageError(concat("unknown target '", chip, "'", similar_devices(chip),
                              "; `gfxocc targets` lists all targets and products"));
    device.target = find_target(device.product->target);
  }
  device.features = parse_features(lower_case(name.substr(chip.size())));
  return device;
}

}  // namespace gfxocc
