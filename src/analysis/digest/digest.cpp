#include "analysis/digest/digest.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "advise/rules.hpp"
#include "analysis/cycles/model.hpp"
#include "analysis/cycles/savings.hpp"
#include "analysis/loops/loops.hpp"
#include "isa/flops.hpp"

namespace gfxocc::machine {
namespace {

/// So that a baseline reads back the very number, and does not change for a last digit.
double to_four_digits(double value) {
  if (value <= 0) return 0;
  const double scale = std::pow(10, std::max(3 - std::floor(std::log10(value)), 0.0));
  return std::round(value * scale) / scale;
}

/// Of one lane.
struct WorkDone {
  std::array<double, work_unit_names.size()> by_unit{};
  double bytes_loaded = 0;

  double& operator[](WorkUnit unit) { return by_unit.at(static_cast<std::size_t>(unit)); }

  [[nodiscard]] WorkUnit unit() const {
    if (by_unit[0] > 0) return WorkUnit::matrix_flops;
    return by_unit[1] > 0 ? WorkUnit::flops : WorkUnit::bytes_stored;
  }
};

int bytes_of(const Operation& operation) {
  return operation.memory->width * operation.memory->addresses;
}

bool is_global(const Operation& operation, AccessKind kind) {
  return operation.unit() == ExecutionUnit::vmem && operation.memory &&
         operation.memory->space != AddressSpace::scratch && operation.memory->kind == kind;
}

void add_work(const Path& path, double runs, int generation, WorkDone& done) {
  using enum WorkUnit;
  for (const PathStep& step : path.steps) {
    const Operation& operation = step.operation();
    done[operation.unit() == ExecutionUnit::matrix ? matrix_flops : flops] +=
        runs * flops_per_lane(operation, generation);
    if (is_global(operation, AccessKind::store)) done[bytes_stored] += runs * bytes_of(operation);
    if (is_global(operation, AccessKind::load)) done.bytes_loaded += runs * bytes_of(operation);
  }
}

void measure_work(KernelCode& code, HotCode& hot) {
  const std::vector<Trip>& trips = code.ask<find_trips>();
  const int generation = code.kernel.compiled_for->generation;
  WorkDone done;
  add_work(trips.front().path, 1, generation, done);
  hot.unit = done.unit();
  hot.work = done[hot.unit] * code.kernel.mode.wave_size;
  // A loop that only computes is fed by the code around it, whose runs are a guess.
  if (done.bytes_loaded == 0)
    for (const Trip& trip : llvm::drop_begin(trips))
      add_work(trip.path, trip.runs / std::max(trips.front().runs, 1.0), generation, done);
  if (done.bytes_loaded > 0) hot.work_per_byte = done[hot.unit] / done.bytes_loaded;
}

void count_instructions(const Trip& trip, HotCode& hot) {
  hot.is_loop = trip.path.region.loop.has_value();
  hot.instructions = static_cast<double>(trip.path.steps.size());
  for (const PathStep& step : trip.path.steps) {
    const Operation& operation = step.operation();
    const OpcodeClass kind = operation.kind();
    if (kind == OpcodeClass::read_agpr || kind == OpcodeClass::write_agpr) ++hot.agpr_copies;
    if (kind == OpcodeClass::read_lane || kind == OpcodeClass::write_lane) ++hot.lane_copies;
    if (operation.unit() == ExecutionUnit::wait) ++hot.waits;
    if (is_global(operation, AccessKind::load)) {
      ++hot.global_loads;
      hot.global_load_bytes += bytes_of(operation);
    } else if (operation.unit() == ExecutionUnit::lds && operation.memory) {
      ++hot.lds_accesses;
      hot.lds_bytes += bytes_of(operation);
    }
  }
}

/// Whether one path can stand for all the trips of the hot code.
bool is_typical(KernelCode& code, const Path& path) {
  const auto is_call = [](const PathStep& step) { return step.operation().flow == Flow::call; };
  if (path.has_open_loops || llvm::any_of(path.steps, is_call)) return false;
  if (!path.has_choices || !path.region.loop) return true;
  constexpr double shortest_path = 0.8;
  const Loops& loops = code.ask<describe_loops>();
  return loops.main && loops.all[*loops.main].least.instructions >=
                           shortest_path * loops.all[*loops.main].most.instructions;
}

/// With each lane of an unknown global access in a segment of its own, and 4-way conflicts in LDS.
double worst_per_trip(CycleModel& model, int wave_size) {
  constexpr int worst_ways = 4;
  const Residents residents = model.residents(model.as_launched());
  std::vector<Price> prices = model.prices(0, model.as_launched());
  for (const auto& [facts, price] : llvm::zip(model.facts(0), prices)) {
    if (!facts.has_unknown_address) continue;
    price.lds *= worst_ways;
    if (price.vmem == 0) continue;
    price.vmem =
        float(residents.sharers * vmem_cycles(model.rules(), facts.width, wave_size, wave_size));
    if (price.bytes > 0) price.bytes = float(wave_size * segment_bytes);
  }
  return cycles_per_trip(prices, residents, model.rules().shared);
}

void estimate_cycles(KernelCode& code, HotCode& hot) {
  const std::optional<TripLoad> load = load_of_main_trip(code);
  if (!load) return;
  hot.busy_matrix = load->busy.matrix;
  hot.busy_valu = load->busy.valu;
  hot.busy_lds = load->busy.lds;
  hot.busy_vmem = load->busy.vmem;
  if (hot.work == 0 || !is_typical(code, code.ask<find_trips>().front().path)) return;

  CycleModel& model = *model_of(code);
  const double waves = model.as_launched().waves_per_simd;
  const double work = hot.work * (waves > 1 ? std::ceil(waves) : waves) / 1000;
  hot.cycles = hot.cycles_worst_addresses = load->per_trip / work;
  hot.cycles_fast_memory = model.per_trip(0, {waves, 0.5}) / work;
  hot.cycles_slow_memory = model.per_trip(0, {waves, 2}) / work;
  if (llvm::any_of(model.facts(0), [](const StepFacts& each) { return each.has_unknown_address; }))
    hot.cycles_worst_addresses = worst_per_trip(model, code.kernel.mode.wave_size) / work;
}

double count_unknown(const auto& accesses) {
  return static_cast<double>(llvm::count_if(accesses, [](const MemoryInstruction& each) {
    return each.runs > 0 && each.certainty == Certainty::unknown;
  }));
}

}  // namespace

Digest digest_of(KernelCode& code, advising::CodeFacts& facts) {
  Digest digest{.launch = launch_fingerprint(code.kernel)};
  for (const Advice& piece : advising::apply_rules({code.kernel, facts}))
    if (digest.find(piece.code) == nullptr)
      digest.faults.push_back({piece.code, piece.is_minor, piece.finding, piece.location});
  std::ranges::sort(digest.faults, {}, &KnownFault::code);

  HotCode& hot = digest.hot;
  count_instructions(code.ask<find_trips>().front(), hot);
  measure_work(code, hot);
  estimate_cycles(code, hot);
  hot.unknown_lds = count_unknown(facts.memory()->lds);
  hot.unknown_global = count_unknown(facts.memory()->global);
  for_each_figure([&](const char*, auto member) {
    if (const std::optional<double> value = hot.*member) hot.*member = to_four_digits(*value);
  });
  return digest;
}

}  // namespace gfxocc::machine
