// Where to start in a library.
#include "gfxocc/advise.hpp"

namespace gfxocc {
namespace {

double time_of(const Kernel& kernel) {
  return kernel.launch ? kernel.launch->time_share.value_or(0) : 0;
}

bool matters_more(const Kernel& one, const Kernel& other) {
  if (time_of(one) != time_of(other)) return time_of(one) > time_of(other);
  return one.advice->front().comes_before(other.advice->front());
}

bool comes_before(const FamilyAdvice& one, const FamilyAdvice& other) {
  const double time = one.family.time_share.value_or(0);
  const double other_time = other.family.time_share.value_or(0);
  if (time != other_time) return time > other_time;
  if (one.advice->comes_before(*other.advice)) return true;
  return !other.advice->comes_before(*one.advice) && one.kernel < other.kernel;
}

}  // namespace

std::vector<const Kernel*> advised_first(std::span<const Kernel> kernels) {
  std::vector<const Kernel*> order;
  for (const Kernel& kernel : kernels) order.push_back(&kernel);
  std::ranges::sort(order, [](const Kernel* one, const Kernel* other) {
    if (has_advice(*one) != has_advice(*other)) return has_advice(*one);
    if (has_advice(*one) && matters_more(*one, *other) != matters_more(*other, *one))
      return matters_more(*one, *other);
    return one < other;
  });
  return order;
}

std::vector<FamilyAdvice> advise_on_families(std::span<const Kernel> kernels) {
  std::vector<FamilyAdvice> all;
  for (Family& family : group_families(kernels)) {
    const Kernel* first = nullptr;
    for (const Kernel* kernel : family.kernels)
      if (has_advice(*kernel) && (first == nullptr || matters_more(*kernel, *first)))
        first = kernel;
    if (first == nullptr) continue;
    const Advice& advice = first->advice->front();
    const auto affected = std::ranges::count_if(family.kernels, [&](const Kernel* kernel) {
      return has_advice(*kernel) && std::ranges::find(*kernel->advice, advice.code,
                                                      &Advice::code) != kernel->advice->end();
    });
    all.push_back({std::move(family), first, &advice, static_cast<std::size_t>(affected)});
  }
  std::ranges::sort(all, comes_before);
  return all;
}

}  // namespace gfxocc
