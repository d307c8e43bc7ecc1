#include "gfxocc/memory.hpp"

#include "model/words.hpp"

namespace gfxocc {

std::string_view describe(Uncertainty uncertainty) {
  constexpr std::array<std::string_view, uncertainty_names.size()> clauses{
      "which lanes take part is known only at run time",
      "the cost varies with a value that is known only at run time",
      "the address comes from a register that nothing has set",
      "the address depends on which way a lane went",
      "the address changes from trip to trip, and not alike in all lanes",
      "the address divides, shifts or masks a sum that is known only at run time",
      "a stride is known only at run time; if it is an argument, --arg gives it",
      "the stride or the width is in a buffer descriptor",
      "the address comes from an instruction that is not modelled",
      "the address comes from a call that cannot be followed",
      "the address was kept in scratch memory",
      "the address comes from loaded data",
      "the code has a jump or an instruction that cannot be followed",
      "the kernel takes more work than the budget allows",
      "the code uses threadIdx.y or .z, and the workgroup's shape is not given"};
  return clauses.at(static_cast<std::size_t>(uncertainty));
}

std::string describe_change(const Cure& cure) {
  const std::string array = cure.array.empty() ? "the array" : cure.array;
  if (cure.kind == Cure::Kind::padding)
    return concat(
        "pad each row of ", array, ", now ", cure.row_bytes, " bytes, by ", cure.pad_bytes,
        " bytes",
        cure.keeps_sweeps ? ", and keep contiguous the accesses that run through all of it" : "");
  const std::string swizzle = concat("column ^ (row % ", cure.swizzle_rows, ")");
  return concat(cure.swizzled_rows == 0 ? concat("index ", array, " with ", swizzle)
                                        : concat("lengthen the swizzle of ", array, " from ",
                                                 cure.swizzled_rows, " rows to ", swizzle),
                ", for rows of ", cure.row_bytes, " bytes and columns of ", cure.column_bytes);
}

const LdsAccess* Memory::worst_lds() const {
  const auto rank = [](const LdsAccess& each) {
    return std::pair(each.cost->ways, each.loop_depth);
  };
  const LdsAccess* worst = nullptr;
  for (const LdsAccess& each : lds)
    if (each.cost && (worst == nullptr || rank(each) > rank(*worst))) worst = &each;
  return worst;
}

Coverage coverage_of(std::span<const Kernel> kernels) {
  Coverage sum;
  for (const Kernel& kernel : kernels) {
    if (!kernel.memory) continue;
    for (int Coverage::* count :
         {&Coverage::exact, &Coverage::up_to, &Coverage::unknown, &Coverage::not_analysed})
      sum.*count += kernel.memory->coverage.*count;
  }
  return sum;
}

std::vector<Kernel> most_conflicted(std::span<const Kernel> kernels, std::size_t count) {
  std::vector<std::tuple<int, int, std::size_t>> ranks;
  for (const Kernel& kernel : kernels) {
    const LdsAccess* worst = kernel.memory ? kernel.memory->worst_lds() : nullptr;
    ranks.emplace_back(worst != nullptr ? -worst->cost->ways : -1,
                       kernel.memory ? -kernel.memory->coverage.unknown : 0, ranks.size());
  }
  std::ranges::sort(ranks);
  ranks.resize(std::min(count, ranks.size()));
  std::vector<Kernel> chosen;
  chosen.reserve(ranks.size());
  for (const auto& rank : ranks) chosen.push_back(kernels[std::get<2>(rank)]);
  return chosen;
}

}  // namespace gfxocc
