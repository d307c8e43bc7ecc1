// Scratch that is no spill: an array that is indexed at run time, or whose address is taken.
#include "advise/dialect.hpp"
#include "advise/phrases.hpp"
#include "advise/rules.hpp"

namespace gfxocc::advising {
namespace {

constexpr int register_bytes = 4;
constexpr int most_idle_accesses = 8;

/// The compiler mostly keeps an array this small in registers, whatever its index.
constexpr int most_struct_registers = 16;

/// Larger arrays crowd everything else out of the registers.
constexpr int most_array_registers = 128;

/// The frame without its spill slots: every private array, and any callee's frame.
ByteCount private_bytes(const Kernel& kernel) {
  return std::max<ByteCount>(
      kernel.scratch_bytes.value_or(0) - ByteCount{register_bytes} * kernel.vgpr_spills.value_or(0),
      register_bytes);
}

/// Returns the share that the cure must save, if it is more than a small edit.
std::optional<double> add_remedy(const Subject& s, ByteCount bytes, Advice& advice) {
  const Dialect& dialect = dialect_of(s.kernel);
  const ByteCount registers = ceil_div(bytes, register_bytes);
  Usage in_lds = s.usage;
  // Few kernels are launched with all that the default bound allows.
  if (s.kernel.has_default_bound()) in_lds.workgroup_size = assumed_workgroup_size;
  in_lds.lds_bytes += bytes * in_lds.workgroup_size;
  // With fewer waves, the next advice would be to take the array out of LDS again.
  const bool fits_lds =
      level(s.unit, in_lds).waves_per_simd >= std::min(s.now.waves_per_simd, 2.0) &&
      level(s.unit, in_lds).workgroups > 0;
  const std::string to_lds = concat("move it to ", dialect.lds, ", a column for each of the ",
                                    in_lds.workgroup_size, " ", dialect.threads);

  const int total =
      s.usage.total_vgprs + static_cast<int>(std::min<ByteCount>(registers, s.unit.max_vgprs));
  const RegisterDemand* demand = s.code.demand();
  const bool fits_cap = demand == nullptr || !demand->cap || total <= demand->cap->total_vgprs;
  if (registers <= most_array_registers && fits_cap) {
    advice.remedy =
        registers <= most_struct_registers
            ? "Index it only with constants, and pass its address to no function that is not "
              "inlined. If it is a struct, also copy it member by member, and let a condition "
              "choose between values, not between references."
            : concat("Index it only with constants (", dialect.constant_indices,
                     ") and pass its address to no function that is not inlined, so that it can "
                     "stay in registers.",
                     " If an index depends on data, ",
                     fits_lds ? to_lds : "shrink it until it fits in LDS", ".");
    advice.gives = {.waves_per_simd = s.waves_with(s.with_vgprs(total)), .total_vgprs = total};
    advice.outcome =
        concat("up to ", total, " VGPRs, with ", against_now(s, advice.gives.waves_per_simd));
    return std::nullopt;
  }
  if (fits_lds) {
    advice.remedy =
        concat("It is too large for the registers, so ", to_lds, ".",
               s.size_is_known() ? "" : " That size is assumed; give the real one with --wg.");
    advice.change.lds_bytes = in_lds.lds_bytes;
    advice.gives = {.waves_per_simd = s.waves_with(in_lds), .lds_bytes = in_lds.lds_bytes};
    advice.outcome = concat(in_lds.lds_bytes, " bytes of LDS, with ",
                            against_now(s, advice.gives.waves_per_simd));
    return least_share_for_rework;
  }
  advice.remedy = concat("It is too large for the registers, and in ", dialect.lds,
                         " it would leave too few waves. If it is the same table in every thread, "
                         "make it static const. Otherwise make it smaller, or keep the elements "
                         "that are used most in variables of their own.");
  return least_share_for_a_rewrite;
}

}  // namespace

void advise_on_private_arrays(const Subject& s, Pieces& pieces) {
  const SpillCode* code = s.kernel.uses_scratch() ? s.code.spill_code() : nullptr;
  if (code == nullptr || code->private_scratch.empty()) return;
  const std::vector<PrivateAccess>& all = code->private_scratch;
  const PrivateAccess& hottest = *std::ranges::max_element(all, {}, &PrivateAccess::runs);
  int count = 0;
  for (const PrivateAccess& each : all)
    if (each.runs > 0 && each.loop_depth == hottest.loop_depth) count += each.loads + each.stores;
  if (count == 0) return;

  Advice& advice = pieces.emplace_back(Advice{.code = AdviceCode::private_array,
                                              .location = hottest.location,
                                              .address = hottest.addresses.first});
  s.weigh(advice, Fault::scratch, hottest.runs, count);
  advice.finding = concat("A local array or struct is kept in memory instead of registers: ", count,
                          count == 1 ? " access" : " accesses", in_loops(hottest.loop_depth));
  advice.evidence.push_back(
      concat("The code at ", place_of(s, hottest.location, hottest.addresses.first),
             hottest.callee ? concat(", in ", hottest.callee.view(), ",") : "",
             hottest.loads > 0 ? " reads it from" : " writes it to",
             " scratch memory, which is as slow as global memory."));
  Cured cured{.has_no_private_scratch = true};
  if (s.kernel.dynamic_stack == true) {
    advice.remedy =
        "Its size is known only at run time, through recursion, alloca or a call by "
        "pointer. Give it a fixed size, or do without it.";
  } else {
    const ByteCount bytes = private_bytes(s.kernel);
    advice.evidence.push_back(concat("Such data takes up to ", bytes, " bytes for each thread."));
    cured.least_share = add_remedy(s, bytes, advice);
  }
  if (s.reach == Reach::worthwhile && !s.is_hot(hottest.runs) && count <= most_idle_accesses)
    make_minor(advice);
  else
    s.rate(advice, cured);
}

}  // namespace gfxocc::advising
