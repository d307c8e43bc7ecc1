// Abstract interpretation of one wave. Where a branch's condition is unknown both sides are taken,
// and their states are joined where they meet again:
//
//     A: if (n > 0) goto C     run A, and queue its state for B and for C
//     B: p += 64               run B, and join its state with the one that waits for C
//     C: load p                run C once, with p + (0 or 64)
//
// Blocks are taken in reverse postorder, so that all paths into one have been joined before it
// runs. A loop is a unit in that order: it is followed trip by trip while no trip may leave it, and
// is then widened to a fixed point by a LoopHead.
#include "analysis/memory/lanes/trace.hpp"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "analysis/memory/lanes/loop_head.hpp"
#include "flow/body.hpp"

namespace gfxocc::machine {
namespace {

constexpr int trips_to_judge = 2;  ///< By then the accesses that hang on loaded data have shown it.
// The calling convention returns results in the registers below these, and keeps what it needs of
// the rest.
constexpr int first_kept_vgpr = first_vgpr + 32;
constexpr int first_kept_sgpr = first_sgpr + 32;

struct Branch {
  std::optional<BlockIndex> to;  ///< Absent for a return.
  State state;
};

/// One pass over a loop's body, or a whole function.
struct Pass {
  std::optional<LoopIndex> loop;
  std::map<std::size_t, Branch> waiting;  ///< By place in reverse postorder.
  std::optional<State> back;
  std::map<std::size_t, Branch> exits;
};

struct Frame {
  const DecodedFunction& function;
  const Frame* caller = nullptr;
};

class Tracer {
 public:
  Tracer(Program& program, const Slice* slice, Masks& masks, const WaveLaunch& launch, int number,
         Observer observer, InstructionTest is_open)
      : program_(program),
        slice_(slice),
        is_open_(is_open),
        wave_(launch.wave_size, masks),
        executor_(wave_, launch, number, slice != nullptr ? slice->needed_at(0) : all_registers,
                  observer) {}

  /// Runs it on the wave's state. False if it never returns.
  bool run_function(const DecodedFunction& function, const Frame* caller) {
    if (function.has_unknown_banks) throw Abandoned{Uncertainty::control_flow};
    const Frame frame{function, caller};
    wave_.budget.spend(std::ssize(function.graph.blocks));
    Pass pass = run_pass(frame, std::nullopt, {0, std::move(wave_.state)});
    if (!pass.exits.empty()) wave_.enter(std::move(pass.exits.begin()->second.state));
    return !pass.exits.empty();
  }

 private:
  /// The loop directly inside `outer` that holds a block of it, or `outer` if the block is its own.
  static std::optional<LoopIndex> holder_of(const LoopTree& tree, BlockIndex block,
                                            std::optional<LoopIndex> outer) {
    std::optional<LoopIndex> loop = tree.innermost[block];
    while (loop != outer && tree.loops[*loop].parent != outer) loop = tree.loops[*loop].parent;
    return loop;
  }

  void send(const Frame& frame, Pass& pass, Branch taken) {
    const FlowGraph& graph = frame.function.graph;
    const RegisterSet* needed =
        slice_ != nullptr && taken.to ? &slice_->needed_at(*taken.to) : nullptr;
    if (pass.loop && taken.to == graph.loop_tree.loops[*pass.loop].header) {
      if (pass.back) return wave_.merge(*pass.back, taken.state, needed);
      pass.back = std::move(taken.state);
      return;
    }
    const bool stays =
        taken.to && (!pass.loop || is_inside(graph.loop_tree, *taken.to, *pass.loop));
    auto& list = stays ? pass.waiting : pass.exits;
    const std::size_t place =
        taken.to ? graph.postorder.size() - 1 - graph.blocks[*taken.to].postorder_place : SIZE_MAX;
    if (const auto found = list.find(place); found != list.end())
      return wave_.merge(found->second.state, taken.state, needed);
    list.emplace(place, std::move(taken));
  }

  Pass run_pass(const Frame& frame, std::optional<LoopIndex> loop, Branch start) {
    if (++nesting_ > budget::wave_nesting) throw Abandoned{Uncertainty::budget};
    Pass pass{loop};
    pass.waiting.emplace(0, std::move(start));
    while (!pass.waiting.empty()) {
      Branch next = std::move(pass.waiting.extract(pass.waiting.begin()).mapped());
      if (slice_ != nullptr && !slice_->leads_to_interest(*next.to)) continue;
      const auto holder = holder_of(frame.function.graph.loop_tree, *next.to, loop);
      if (holder == loop)
        run_block(frame, pass, std::move(next));
      else
        run_loop(frame, pass, *holder, std::move(next));
    }
    --nesting_;
    return pass;
  }

  /// Whether a loop has an access that is still open, or changes a known value that is needed
  /// after it. If not, its summary says all that its trips would.
  bool trips_tell_more(const Frame& frame, LoopIndex loop, const State& before,
                       const State& after) {
    if (slice_ == nullptr) return true;
    const FlowGraph& graph = frame.function.graph;
    wave_.budget.spend(static_cast<std::int64_t>(graph.loop_tree.loops.size() / 64));
    RegisterSet needed;
    for (const Loop& part : graph.loop_tree.loops) {
      if (!is_inside(graph.loop_tree, part.header, loop)) continue;
      for (const BlockIndex index : part.blocks) {
        const Block& block = graph.blocks[index];
        if (llvm::any_of(frame.function.instructions_of(block), is_open_)) return true;
        for (const Edge& edge : block.successors)
          if (!is_inside(graph.loop_tree, edge.to, loop)) needed |= slice_->needed_at(edge.to);
      }
    }
    for (std::size_t place = 0; place < after.values.size(); ++place) {
      const Value* value = after.values[place];
      const int index = wave_.register_at(place);
      if (value == nullptr || value == before.at(place) || index == scc_register) continue;
      const bool is_known = is_vector(index) ? !value->term.is_unknown() : value->term.is_plain();
      if (is_known && (index >= register_count || needed.has(index))) return true;
    }
    return false;
  }

  void run_loop(const Frame& frame, Pass& outer, LoopIndex loop, Branch start) {
    const BlockIndex header = frame.function.graph.loop_tree.loops[loop].header;
    const auto leave = [&](Pass& pass) {
      for (auto& [place, exit] : pass.exits) send(frame, outer, std::move(exit));
    };
    // From a side entry it is one path of its own as far as the header.
    if (start.to != header) {
      Pass pass = run_pass(frame, loop, std::move(start));
      leave(pass);
      if (!pass.back) return;
      start = {header, std::move(*pass.back)};
    }

    if (slice_ != nullptr) wave_.keep_only(slice_->needed_at(header), start.state);
    Pass pass = run_pass(frame, loop, start);
    for (int trips = 1; pass.back && pass.exits.empty() && trips < budget::single_trips &&
                        wave_.budget.allows_trips();
         ++trips) {
      if (trips == trips_to_judge && !trips_tell_more(frame, loop, start.state, *pass.back)) break;
      start.state = std::move(*pass.back);
      if (slice_ != nullptr) wave_.keep_only(slice_->needed_at(header), start.state);
      pass = run_pass(frame, loop, start);
    }
    if (pass.back) {
      LoopHead head(wave_, std::move(start.state));
      while (pass.back && head.widen(*pass.back))
        pass = run_pass(frame, loop, {header, head.state()});
      // Sooner or later, what goes round leaves.
      if (pass.back && !pass.exits.empty())
        pass.exits.begin()->second.state.path_weight += pass.back->path_weight;
    }
    leave(pass);
  }

  void run_block(const Frame& frame, Pass& pass, Branch start) {
    const Block& block = frame.function.graph.blocks[*start.to];
    wave_.enter(std::move(start.state));
    wave_.budget.spend(2);
    for (std::size_t at = block.first; at < block.end; ++at) {
      const Instruction& instruction = frame.function.instructions[at];
      const Flow flow = instruction.operation->flow;
      wave_.algebra.here = static_cast<std::uint32_t>(instruction.address);
      if (flow == Flow::end) return;
      if (slice_ != nullptr && !slice_->has(at))
        executor_.skip(*instruction.operation);
      else if (flow == Flow::next)
        executor_.execute(instruction, slice_ == nullptr || slice_->needs_carry_of(at));
      else if (flow != Flow::call)
        return jump(frame, pass, block, instruction);
      else if (!call(frame, instruction))
        return;
    }
    if (!block.successors.empty())
      send(frame, pass, {block.successors[0].to, std::move(wave_.state)});
  }

  void jump(const Frame& frame, Pass& pass, const Block& block, const Instruction& instruction) {
    const Flow flow = instruction.operation->flow;
    const bool always = instruction.operation->always_jumps();
    if (always && !block.successors.empty())
      return send(frame, pass, {block.successors[0].to, std::move(wave_.state)});
    if (always && program_.callee_of(frame.function, instruction) != nullptr) {
      if (call(frame, instruction)) send(frame, pass, {std::nullopt, std::move(wave_.state)});
      return;
    }
    const bool returns = flow == Flow::jump_to_register && frame.caller != nullptr &&
                         frame.function.graph.entries.size() == 1;
    if (returns) return send(frame, pass, {std::nullopt, std::move(wave_.state)});
    if (block.successors.size() != 2) throw Abandoned{Uncertainty::control_flow};

    const Condition condition = instruction.operation->opcode->condition;
    std::array<std::optional<State>, 2> states = branch(condition.flag);
    if (condition.is_set) std::swap(states[0], states[1]);
    for (int side = 0; side < 2; ++side)
      if (states.at(side))
        send(frame, pass, {block.successors[side].to, std::move(*states.at(side))});
  }

  /// The states in which what the branch tests is set, and in which it is clear.
  std::array<std::optional<State>, 2> branch(Condition::Flag flag) {
    if (flag == Condition::none) throw Abandoned{Uncertainty::control_flow};
    Masks& masks = wave_.masks;
    State& state = wave_.state;
    Mask tested = state.exec;
    if (flag == Condition::vcc) {
      tested = wave_.read_mask(wave_.vcc());
    } else if (flag != Condition::exec) {
      const Term scc =
          flag == Condition::scc ? wave_.read(scc_register) : wave_.algebra.new_uniform(1);
      if (scc.is_constant(0)) return {std::nullopt, std::move(state)};
      if (scc.is_constant()) return {std::move(state), std::nullopt};
      return split();
    }
    if (masks.is_within(tested, state.empty)) return {std::nullopt, std::move(state)};
    if (masks.sure(tested) != 0 || masks.is_within(state.not_empty, tested))
      return {std::move(state), std::nullopt};
    std::array<std::optional<State>, 2> states = split();
    states[0]->not_empty = tested;
    const Mask empty = masks.unite(states[1]->empty, tested);
    states[1]->empty = masks.is_large(empty) ? tested : empty;
    return states;
  }

  std::array<std::optional<State>, 2> split() {
    wave_.budget.spend(static_cast<std::int64_t>(wave_.state.values.size() / 128));
    // An odd weight is lost for good, rather than given to one side.
    wave_.state.path_weight /= 2;
    State copy = wave_.state;
    return {std::move(copy), std::move(wave_.state)};
  }

  /// False if the callee never returns.
  bool call(const Frame& frame, const Instruction& instruction) {
    const DecodedFunction* callee = program_.callee_of(frame.function, instruction);
    if (callee == nullptr && frame.function.index_of(instruction.target))
      throw Abandoned{Uncertainty::control_flow};
    for (const Frame* each = &frame; each != nullptr && callee != nullptr; each = each->caller)
      if (&each->function == callee) throw Abandoned{Uncertainty::control_flow};
    executor_.clobber(*instruction.operation, {});
    if (callee == nullptr) {
      wave_.fill(first_vgpr, first_kept_vgpr, wave_.lost({Uncertainty::call, wave_.algebra.here}));
      wave_.fill(first_sgpr, first_kept_sgpr, nullptr);
      wave_.fill(vcc_lo, first_ttmp, nullptr);
      wave_.fill(first_spill_slot, first_lane_spill, nullptr);
      return true;
    }

    const State before = wave_.state;
    if (!run_function(*callee, &frame)) return false;
    // What it saved to scratch memory and has loaded again.
    for (std::size_t place = 0; place < wave_.state.values.size(); ++place) {
      const int index = wave_.register_at(place);
      const Value*& value = wave_.state.values[place];
      if (index >= first_kept_vgpr && index < first_sgpr && value != nullptr &&
          value->otherwise.why == Uncertainty::scratch &&
          !wave_.holds_spilled_sgprs(before.at(place)))
        value = before.at(place);
    }
    return true;
  }

  Program& program_;
  const Slice* slice_;  ///< Code with calls has none.
  InstructionTest is_open_;
  Wave wave_;
  Executor executor_;
  int nesting_ = 0;
};

}  // namespace

void trace_wave(Program& program, const DecodedFunction& kernel, const WaveLaunch& launch,
                int number, Masks& masks, const Slice* slice, Observer observer,
                InstructionTest is_open) {
  Tracer(program, slice, masks, launch, number, observer, is_open).run_function(kernel, nullptr);
}

}  // namespace gfxocc::machine
