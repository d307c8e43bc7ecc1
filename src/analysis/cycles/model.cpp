#include "analysis/cycles/model.hpp"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "analysis/memory/survey.hpp"
#include "analysis/resources/resources.hpp"
#include "analysis/spills/moves.hpp"
#include "gfxocc/analysis.hpp"

namespace gfxocc::machine {
namespace {

constexpr int widest_access = 16;
constexpr int lds_bytes_per_cycle = 128;

/// A permute moves a dword through the crossbar of LDS.
int bytes_per_lane(const Operation& operation) {
  if (!operation.memory) return 4;
  const MemoryAccess& access = *operation.memory;
  const int width =
      access.width != 0 ? access.width : 4 * operation.operand(access.data).registers.count;
  return std::max(width, 1) * access.addresses;
}

int ideal_cost_of(const Operation& operation, int width, const KernelCode& code) {
  const int wave_size = code.kernel.mode.wave_size;
  if (operation.unit() != ExecutionUnit::lds) return ceil_div(width * wave_size, segment_bytes);
  const bool reads = !operation.memory || operation.memory->kind == AccessKind::load;
  const auto rule = bank_rule(
      code.chip(), {reads ? Access::read : Access::write, std::min(width, widest_access)});
  return rule ? rule->groups_in(wave_size) : ceil_div(width * wave_size, lds_bytes_per_cycle);
}

void add_address(KernelCode& code, const PathStep& step, StepFacts& facts) {
  const Operation& operation = step.operation();
  const ExecutionUnit unit = operation.unit();
  if (unit != ExecutionUnit::lds && (unit != ExecutionUnit::vmem || !operation.memory)) return;
  facts.width = bytes_per_lane(operation);
  facts.cost = facts.ideal_cost = ideal_cost_of(operation, facts.width, code);
  // The hardware interleaves the lanes' scratch memory, so that they lie side by side.
  if (!operation.memory || operation.memory->space == AddressSpace::scratch ||
      code.ask<find_spill_moves>(step.function).reaches_scratch(step.index))
    return;
  const Survey& survey = code.ask<survey_all>();
  const auto at = survey.place_of(*step.instruction, operation.memory->space == AddressSpace::lds);
  if (at && survey.tallies[*at].is_scratch) return;
  const std::optional<BankCost> cost = at ? survey.tallies[*at].cost() : std::nullopt;
  facts.has_unknown_address = !cost;
  if (!cost || cost->cycles == 0) return;
  facts.cost = cost->cycles;
  facts.ideal_cost = cost->ideal_cycles;
}

/// The branch at the end of a trip outlasts any result, so none is followed into the next.
void add_dependencies(const Path& path, std::vector<StepFacts>& facts) {
  std::vector<std::size_t> written_at(register_count, SIZE_MAX);
  for (const auto& [step, each] : llvm::enumerate(path.steps)) {
    int longest = 0;
    for (const RegisterRange range : each.operation().reads) {
      for (int at = range.first; at < range.end(); ++at) {
        if (written_at[at] > step || step - written_at[at] > dependency_window) continue;
        const auto distance = static_cast<int>(step - written_at[at]);
        // Some of the steps between take no cycle, so a result that just makes it still counts.
        const int slack = facts[written_at[at]].issue.result_latency - (distance / 2);
        if (slack <= longest) continue;
        longest = slack;
        facts[step].reads_from = distance;
      }
    }
    for (const RegisterRange range : each.operation().writes)
      std::fill_n(written_at.begin() + range.first, range.count, step);
  }
}

std::vector<StepFacts> facts_of_path(KernelCode& code, const Path& path) {
  IssueCosts& costs = *code.issue_costs();
  const CycleRules& rules = costs.rules;
  std::vector<StepFacts> all(path.steps.size());
  for (const auto& [step, each, facts] : llvm::enumerate(path.steps, all)) {
    const ExecutionUnit unit = each.operation().unit();
    facts.issue = costs.of(each.operation());
    if (unit == ExecutionUnit::branch && path.jumps_at(step)) facts.issue.hold = rules.taken_branch;
    add_address(code, each, facts);
  }
  if (rules.result_latency > 0) add_dependencies(path, all);
  return all;
}

struct Pricer {
  const KernelCode& code;
  const CycleRules& rules;
  int sharers;
  double latency_factor;

  [[nodiscard]] Price price(const Operation& operation, StepFacts facts,
                            const Alteration& alteration) const {
    if (alteration.is_removed) return {.is_hidden = true};
    Price price{.issue = facts.issue, .reads_from = facts.reads_from};
    price.is_hidden = alteration.is_hidden;
    if (alteration.is_simplified && operation.unit() == ExecutionUnit::valu)
      price.issue = plain_valu_cost(rules, code.kernel.mode.wave_size);
    if (operation.unit() == ExecutionUnit::smem) price.latency = float(rules.latency.smem);
    if (facts.width == 0) return price;

    const int own_width = facts.width;
    if (alteration.width != 0 || alteration.is_widened) {
      facts.width = alteration.is_widened ? std::max(widest_access, own_width) : alteration.width;
      // Lanes that lay further apart than the new width still do.
      facts.ideal_cost = ideal_cost_of(operation, facts.width, code);
      const bool is_broadcast = operation.unit() == ExecutionUnit::vmem && facts.cost == 1;
      facts.cost = is_broadcast ? 1 : std::max(facts.cost, facts.ideal_cost);
    }
    if (alteration.is_ideal) facts.cost = std::min(facts.cost, facts.ideal_cost);
    if (operation.unit() == ExecutionUnit::lds)
      add_lds(operation, facts, price);
    else
      add_vmem(operation, facts, price);
    if (alteration.is_widened)
      for (float* part : {&price.lds, &price.vmem, &price.bytes, &price.latency})
        *part *= float(own_width) / float(facts.width);
    return price;
  }

  void add_lds(const Operation& operation, const StepFacts& facts, Price& price) const {
    // A store sends each lane's address along with its data.
    const bool stores = operation.memory && operation.memory->kind != AccessKind::load;
    const int bytes = (facts.width + (stores ? 4 : 0)) * code.kernel.mode.wave_size;
    const int port = rules.shared.lds_port_bytes;
    const int at_port = port == 0 ? 0 : ceil_div(bytes, port) * ceil_div(sharers, 2);
    price.lds = float(std::max(facts.cost * sharers, at_port));
    price.latency = float(rules.latency.lds);
  }

  void add_vmem(const Operation& operation, const StepFacts& facts, Price& price) const {
    // A start in the middle of a segment costs one more, which does not scatter the lanes.
    const bool is_scattered = facts.cost > facts.ideal_cost + 1;
    price.vmem = float(sharers * vmem_cycles(rules, facts.width, code.kernel.mode.wave_size,
                                             is_scattered ? facts.cost : 0));
    price.latency = float(rules.latency.vmem * latency_factor);
    if (operation.memory->kind != AccessKind::store)
      price.bytes = float(facts.cost * segment_bytes);
  }
};

/// A wait is there for its loads. Without them it would not be left to wait for older stores.
bool is_needless(std::span<const EarlierStep> retired, const Waits& waits,
                 std::span<const Price> prices) {
  bool had_loads = false;
  for (const EarlierStep& each : retired) {
    if (!waits.access_at(each.step).is_load) continue;
    if (!prices[each.step].is_hidden) return false;
    had_loads = true;
  }
  return had_loads;
}

void add_counters(const Waits& waits, std::span<Price> prices) {
  for (const PathAccess& access : waits.accesses) {
    prices[access.step].raises = access.counter;
    prices[access.step].is_flat = access.is_flat;
  }
  for (const PathWait& wait : waits.waits) {
    Price& price = prices[wait.step];
    for (int counter = 0; counter < counter_count; ++counter) {
      if (wait.retires[counter].empty() || is_needless(wait.retires[counter], waits, prices))
        continue;
      price.leaves[counter] = wait.leaves[counter];
      price.is_wait = true;
    }
  }
}

/// For a disassembly or a profile, which have instructions but no counts.
double waves_by_registers(KernelCode& code) {
  const Registers named = named_registers(code).extent();
  Usage usage = usage_of(code.kernel);
  usage.vgprs = named.vgprs;
  usage.agprs = named.agprs;
  usage.sgprs = named.sgprs;
  return occupancy(unit_of(code.kernel), usage).waves_per_simd;
}

void merge(Instructions group, Alterations& alterations) {
  std::ranges::sort(group);
  int bytes = 0;
  for (const Instruction* each : group) bytes += bytes_per_lane(*each->operation);
  for (const Instruction* each : group) {
    Alteration& alteration = alterations[each];
    alteration.width = std::min(bytes, widest_access);
    alteration.is_removed = alteration.is_removed || bytes == 0;
    bytes -= alteration.width;
  }
}

}  // namespace

Alterations alterations_of(const Remedy& remedy) {
  Alterations alterations;
  const auto mark = [&](const Instructions& instructions, bool Alteration::* flag) {
    for (const Instruction* each : instructions) alterations[each].*flag = true;
  };
  mark(remedy.removed, &Alteration::is_removed);
  mark(remedy.simplified, &Alteration::is_simplified);
  mark(remedy.ideal, &Alteration::is_ideal);
  mark(remedy.widened, &Alteration::is_widened);
  mark(remedy.hidden, &Alteration::is_hidden);
  for (const Instructions& group : remedy.merged) merge(group, alterations);
  for (const Instructions& group : remedy.issued_together)
    for (const Instruction* each : group)
      alterations[each].is_hidden = alterations[each].is_hidden || each != group.front();
  return alterations;
}

std::unique_ptr<CycleModel> CycleModel::of(KernelCode& code) {
  const CycleRules* rules = cycle_rules(code.chip());
  if (rules == nullptr) return nullptr;
  const double waves =
      code.kernel.occupancy ? code.kernel.occupancy->waves_per_simd : waves_by_registers(code);
  return waves > 0 ? std::make_unique<CycleModel>(code, *rules, waves) : nullptr;
}

CycleModel::CycleModel(KernelCode& code, const CycleRules& rules, double waves_per_simd)
    : code_(code),
      rules_(rules),
      waves_per_simd_(waves_per_simd),
      trips_(code.ask<find_trips>()),
      facts_(trips_.size()) {}

Residents CycleModel::residents(const Conditions& conditions) const {
  const Unit unit = unit_of(code_.kernel);
  const auto whole = [](double count) { return std::max(static_cast<int>(std::ceil(count)), 1); };
  return {.waves = whole(conditions.waves_per_simd),
          .workgroup_waves = ceil_div(unit.waves_in(code_.kernel.workgroup_size), unit.simds),
          .sharers = whole(std::min(conditions.waves_per_simd, 1.0) * rules_.shared.simds)};
}

StepFacts CycleModel::facts(const PathStep& step) {
  StepFacts facts{code_.issue_costs()->of(step.operation())};
  add_address(code_, step, facts);
  return facts;
}

double CycleModel::cost_ratio(const PathStep& step, const Alteration& alteration) {
  const Pricer pricer{code_, rules_, residents(as_launched()).sharers, 1};
  const auto cost = [&](const Alteration& applied) -> double {
    const Price price = pricer.price(step.operation(), facts(step), applied);
    return price.lds + price.vmem + float(std::max(price.issue.valu, price.issue.transcendental));
  };
  const double now = cost({});
  return now > 0 ? std::min(cost(alteration) / now, 1.0) : 1;
}

const std::vector<StepFacts>& CycleModel::facts(std::size_t trip) {
  if (facts_[trip].empty()) facts_[trip] = facts_of_path(code_, trips_[trip].path);
  return facts_[trip];
}

std::vector<Price> CycleModel::prices(std::size_t trip, const Conditions& conditions,
                                      const Alterations& alterations) {
  const Pricer pricer{code_, rules_, residents(conditions).sharers, conditions.latency_factor};
  std::vector<Price> prices;
  prices.reserve(facts(trip).size());
  for (const auto& [step, each] : llvm::zip(trips_[trip].path.steps, facts(trip)))
    prices.push_back(pricer.price(step.operation(), each, alterations.lookup(step.instruction)));
  add_counters(trips_[trip].waits, prices);
  return prices;
}

double CycleModel::per_trip(std::size_t trip, const Conditions& conditions) {
  const auto [known, is_new] = per_trip_.try_emplace({trip, conditions});
  if (is_new) known->second = per_trip(trip, conditions, Alterations());
  return known->second;
}

double CycleModel::per_trip(std::size_t trip, const Conditions& conditions,
                            const Alterations& alterations) {
  return cycles_per_trip(prices(trip, conditions, alterations), residents(conditions),
                         rules_.shared);
}

double CycleModel::least_per_trip(std::size_t trip, const Conditions& conditions,
                                  const Alterations& alterations) {
  return least_cycles_per_trip(prices(trip, conditions, alterations), residents(conditions));
}

}  // namespace gfxocc::machine
