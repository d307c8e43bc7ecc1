#include "scan/advice_context.hpp"

#include <map>

#include "gfxocc/assessment.hpp"
#include "gfxocc/error.hpp"
#include "gfxocc/names.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

void amend(Kernel& kernel, const auto& change) {
  Assessment assessment = kernel.assessment ? *kernel.assessment : Assessment();
  change(assessment);
  kernel.assessment = std::make_shared<const Assessment>(std::move(assessment));
}

/// The kernels by template. A family would be too fine, since it tells apart the uses of a template
/// that only launches other code.
auto by_template(std::span<Kernel> kernels) {
  using View = std::string_view;
  std::map<std::tuple<View, View, View, View>, std::vector<Kernel*>> found;
  for (Kernel& kernel : kernels) {
    const View name = short_name(kernel.demangled.view());
    if (const std::size_t end = name.find('<'); end != View::npos)
      found[{name.substr(0, end), kernel.target.view(), kernel.file.view(), kernel.member.view()}]
          .push_back(&kernel);
  }
  return found;
}

bool has_known_launch(const Kernel& kernel) {
  return kernel.workgroup_size_from < SizeSource::bound;
}

std::optional<int> largest_launch_of(std::span<Kernel* const> kernels) {
  std::optional<int> largest;
  for (const Kernel* kernel : kernels)
    if (has_known_launch(*kernel)) largest = std::max(largest.value_or(0), kernel->workgroup_size);
  return largest;
}

}  // namespace

void count_instantiations(std::span<Kernel> kernels) {
  const auto bound_of = [](const Kernel* kernel) {
    return kernel->declared_workgroup_size.value_or(Range()).max;
  };
  for (const auto& [key, group] : by_template(kernels)) {
    if (group.size() < 2) continue;
    Instantiations all{.count = static_cast<int>(group.size()),
                       .largest_launch = largest_launch_of(group)};
    for (const Kernel* kernel : group) {
      all.bounds_differ = all.bounds_differ || bound_of(kernel) != bound_of(group.front());
      all.has_unknown_launch = all.has_unknown_launch || !has_known_launch(*kernel);
      const int spills = std::max(kernel->vgpr_spills.value_or(0), 0);
      all.most_vgprs = std::max(
          all.most_vgprs, kernel->total_vgprs.value_or(0) + std::min(spills, max_workgroup_size));
    }
    for (Kernel* kernel : group)
      amend(*kernel, [&](Assessment& assessment) { assessment.instantiations = all; });
  }
}

void widen_launches(std::span<Kernel> kernels) {
  for (const auto& [key, group] : by_template(kernels)) {
    const std::optional<int> largest = largest_launch_of(group);
    for (Kernel* kernel : group)
      amend(*kernel, [&](Assessment& assessment) {
        Instantiations& all = assessment.instantiations;
        all.largest_launch = std::max(all.largest_launch, largest);
        if (std::cmp_greater_equal(group.size(), all.count))
          all.has_unknown_launch = !std::ranges::all_of(
              group, [](const Kernel* each) { return has_known_launch(*each); });
      });
  }
}

void ignore_advice(std::span<const std::string> codes, Kernel& kernel) {
  if (codes.empty()) return;
  amend(kernel, [&](Assessment& assessment) {
    for (const std::string& name : codes) {
      const std::optional<AdviceCode> code = advice_code_named(name);
      if (!code) throw UsageError(formatted("'{}' is not a code of advice", name));
      assessment.ignored_codes.push_back(*code);
    }
  });
}

}  // namespace gfxocc
