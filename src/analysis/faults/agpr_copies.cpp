// Only matrix instructions can compute with AGPRs. Where other arithmetic in the loop needs an
// accumulator that lives in them, each of its registers is copied out and back in every trip.
#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analysis/faults/rules.hpp"
#include "analysis/pressure/function_liveness.hpp"

namespace gfxocc::machine {
namespace {

/// Copies that take less than this part of the matrix instructions' time are few beside them.
constexpr double least_part_of_matrix_cycles = 0.1;

struct MatrixLoop {
  RegisterSet accumulators;
  double matrix_cycles = 0;
  int products = 0;
  Sites copies;
};

bool copies_an_agpr(const Operation& operation) {
  return operation.kind() == OpcodeClass::read_agpr ||
         (operation.kind() == OpcodeClass::write_agpr && operation.source(0).registers.is_vector());
}

std::string cure_of_copies(const Subject& s, KernelCode& code, const Site& copy) {
  const std::string_view hoist =
      "Move the other arithmetic on the accumulators out of the loop, if the algorithm allows it";
  if (s.unit.target->architecture->agprs == AgprFile::separate) return concat(hoist, ".");
  const FunctionLiveness& liveness = liveness_of(code, copy.function);
  const int live = liveness.live[copy.at].total_vgprs;
  if (live > max_registers_per_kind)
    return concat("The loop keeps ", live, " registers live, and only ", max_registers_per_kind,
                  " can be VGPRs. Give each wave a smaller tile, at the price of more loads for "
                  "each result. ",
                  hoist, ".");
  return "The accumulators would fit into VGPRs. If inline assembly pins them with the constraint "
         "\"a\", write \"v\" or drop it. Otherwise ask for at least 2 waves per SIMD, with the "
         "second argument of __launch_bounds__: compilers before clang 22 then keep accumulators "
         "in VGPRs.";
}

}  // namespace

void advise_on_agpr_copies(const Subject& s, KernelCode& code, Pieces& pieces) {
  if (s.kernel.agprs == 0 || s.unit.target->architecture->agprs == AgprFile::none) return;
  std::map<std::pair<FunctionIndex, LoopIndex>, MatrixLoop> loops;
  const auto loop_around = [&](const Site& site) -> MatrixLoop* {
    const std::optional<LoopIndex> loop = loop_of(code, site);
    return loop && site.runs > 1 ? &loops[{site.function, *loop}] : nullptr;
  };
  for (const Site& site : hot_code(code)) {
    if (site.operation->unit() != ExecutionUnit::matrix) continue;
    if (MatrixLoop* loop = loop_around(site)) {
      loop->accumulators.add(site.operation->result());
      loop->accumulators.add(site.operation->source(2).registers);
      loop->matrix_cycles += arithmetic_cycles(code.issue_costs(), *site.operation);
      ++loop->products;
    }
  }
  // In a kernel that spills, the other AGPRs hold the spills, which have a rule of their own.
  for (const Site& site : hot_code_where(code, copies_an_agpr)) {
    const Operation& copy = *site.operation;
    const RegisterRange agpr = copy.result().is_agpr() ? copy.result() : copy.source(0).registers;
    if (MatrixLoop* loop = loop_around(site);
        loop != nullptr && (s.kernel.vgpr_spills == 0 || loop->accumulators.overlaps(agpr)))
      loop->copies.push_back(site);
  }
  const MatrixLoop* worst = nullptr;
  const auto waste = [](const MatrixLoop& loop) {
    return loop.copies.front().runs * static_cast<double>(loop.copies.size());
  };
  for (const MatrixLoop& loop : llvm::make_second_range(loops)) {
    if (loop.copies.empty()) continue;
    const double cycles = arithmetic_cycles(code.issue_costs(), *loop.copies.front().operation) *
                          static_cast<double>(loop.copies.size());
    if (cycles >= least_part_of_matrix_cycles * loop.matrix_cycles &&
        (worst == nullptr || waste(loop) > waste(*worst)))
      worst = &loop;
  }
  if (worst == nullptr) return;

  const Site place = on_busiest_line(code, worst->copies);
  Advice advice = advice_at(s, code, AdviceCode::agpr_copies, place);
  advice.finding =
      "A matrix loop copies its accumulators between two kinds of register in every trip";
  advice.evidence = {
      concat("Some of its values live in AGPRs, with which only matrix instructions can compute. "
             "Other arithmetic needs them in VGPRs, so a trip has ",
             worst->copies.size(), " copies beside its ",
             amount(worst->products, "matrix instruction"), ".")};
  weigh_remedy(code, {.removed = instructions_of(code, worst->copies)}, advice);
  give(s, pieces, advice,
       {.source = cure_of_copies(s, code, place),
        .triton =
            "Give each wave a smaller part of the tile, with smaller blocks or a higher num_warps.",
        .assembly = "Keep the accumulators that VALU instructions work on in VGPRs."});
}

}  // namespace gfxocc::machine
