#include "gfxocc/analysis.hpp"
#include "model/compiler_view.hpp"
#include "model/words.hpp"

namespace gfxocc {
namespace {

// Far beyond any hardware, so that "too many" is an answer, and far from overflow.
constexpr int largest_count = 1 << 20;
// What a kernel descriptor can state, and so the most that a saved scan may hold.
constexpr ByteCount largest_size = 0xffff'ffff;

template <class Number>
void check_range(std::string_view what, std::optional<Number> value, Number least, Number most) {
  if (value && (*value < least || *value > most))
    throw UsageError(concat(what, " must be from ", least, " to ", most, ", not ", *value));
}

void check_numbers(const Calculation& given) {
  check_range("VGPRs", given.vgprs, 0, largest_count);
  check_range("AGPRs", given.agprs, 0, largest_count);
  check_range("SGPRs", given.sgprs, 0, largest_count);
  check_range("LDS bytes", given.lds_bytes, ByteCount{0}, largest_size);
  check_range("dynamic LDS bytes", given.dynamic_lds_bytes, ByteCount{0}, largest_size);
  if (const auto size = given.workgroup_size) {
    check_range("the workgroup size", std::optional(size->max), 1, largest_count);
    check_range("the smallest workgroup size", std::optional(size->min), 1, size->max);
  }
}

void check_features(const Calculation& given, const Target& target) {
  if (given.agprs > 0 && target.architecture->agprs == AgprFile::none)
    throw UsageError(concat(target.name, " has no AGPRs"));
  if (given.dynamic_vgpr_block == 0) return;
  if (!target.has(traits::dynamic_vgprs))
    throw UsageError(concat(target.name, " has no dynamic VGPRs"));
  if (given.dynamic_vgpr_block != 16 && given.dynamic_vgpr_block != 32)
    throw UsageError("the dynamic VGPR block size must be 16 or 32");
}

}  // namespace

Kernel calculate(const Calculation& calculation) {
  const Device device = parse_device(calculation.target);
  const Unit unit = make_unit(*device.target, calculation.mode);
  check_numbers(calculation);
  check_features(calculation, *device.target);

  Kernel kernel;
  kernel.is_calculation = true;
  kernel.target = device.target->name;
  kernel.target_features = device.features;
  kernel.compiled_for = device.target;
  kernel.product = device.product;
  kernel.mode = calculation.mode;
  kernel.dynamic_vgpr_block = calculation.dynamic_vgpr_block;
  kernel.producer = static_cast<int>(calculation.llvm);

  kernel.vgprs = calculation.vgprs;
  kernel.agprs = unit.agprs == AgprFile::none ? 0 : calculation.agprs;
  if (calculation.vgprs || calculation.agprs) {
    kernel.agprs = calculation.agprs.value_or(0);
    kernel.total_vgprs = unit.total_vgprs(calculation.vgprs.value_or(0), *kernel.agprs);
  }
  kernel.sgprs = calculation.sgprs;
  kernel.lds_bytes = calculation.lds_bytes;
  kernel.dynamic_lds_bytes = calculation.dynamic_lds_bytes;

  const Range size =
      calculation.workgroup_size.value_or(Range{assumed_workgroup_size, assumed_workgroup_size});
  kernel.declared_workgroup_size = size;
  if (calculation.workgroup_size) kernel.offer_workgroup_size(size.max, SizeSource::option);

  if (calculation.waves_per_eu) {
    CompilerInput input = compiler_input_of(kernel);
    input.waves_per_eu = calculation.waves_per_eu;
    kernel.stated = compiler_of(kernel, calculation.llvm).answer(input);
  }
  analyse(kernel);
  return kernel;
}

}  // namespace gfxocc
