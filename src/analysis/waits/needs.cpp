// Every register carries the newest load that its value depends on. So do EXEC, SCC and M0, and so
// does LDS as a whole, since an index may come to a lane through it.
#include <llvm/ADT/STLExtras.h>

#include "analysis/waits/waits.hpp"

namespace gfxocc::machine {
namespace {

/// Loads by their time: the steps that have run before them, in all trips.
struct Origin {
  static constexpr std::int32_t none = -1;
  std::int32_t any = none;
  std::int32_t vmem = none;

  void add(const Origin& other) {
    any = std::max(any, other.any);
    vmem = std::max(vmem, other.vmem);
  }
};

class NeedFinder {
 public:
  NeedFinder(const Path& path, std::span<const PathAccess> accesses)
      : path_(path), accesses_(accesses), needs_(accesses.size()) {}

  std::vector<NeededLoad> run() && {
    const int trips = path_.region.loop ? 2 : 1;
    for (trip_ = 0; trip_ < trips; ++trip_) {
      auto next = accesses_.begin();
      for (std::size_t step = 0; step < path_.steps.size(); ++step)
        execute(step, next != accesses_.end() && next->step == step ? &*next++ : nullptr);
    }
    return std::move(needs_);
  }

 private:
  /// A branch on loaded data guards the code from there to where its two ways meet.
  struct Guard {
    std::optional<Address> until;
    Origin origin;  ///< With those of the guards around it.
  };

  void execute(std::size_t step, const PathAccess* access) {
    const Instruction& instruction = *path_.steps[step].instruction;
    const Operation& operation = *instruction.operation;
    while (!guards_.empty() && guards_.back().until == instruction.address) guards_.pop_back();
    Origin origin = origin_of_sources(operation);
    if (operation.flow == Flow::branch && origin.any != Origin::none) {
      origin.add(guard());
      guards_.push_back({path_.jumps_at(step) ? std::nullopt : instruction.target, origin});
    }
    if (access != nullptr) origin = issue(operation, *access, origin);
    write(operation, origin);
  }

  [[nodiscard]] Origin guard() const { return guards_.empty() ? Origin() : guards_.back().origin; }

  [[nodiscard]] Origin origin_of(RegisterRange range) const {
    Origin origin;
    for (int at = range.first; at < range.end(); ++at) origin.add(registers_[at]);
    return origin;
  }

  [[nodiscard]] Origin origin_of_sources(const Operation& operation) const {
    Origin origin;
    for (const RegisterRange range : operation.reads) origin.add(origin_of(range));
    if (operation.reads_scc()) origin.add(scc_);
    // The end of an `if` gives EXEC back what was saved, whatever the condition was.
    const bool restores_exec = operation.exec == ExecChange::widens;
    if (operation.unit() == ExecutionUnit::valu) origin.add(exec_);
    for (const Operand& source : operation.operands.subspan(operation.result_count)) {
      if (source.is_exec() && !restores_exec) origin.add(exec_);
      if (source.kind == Operand::Kind::m0) origin.add(m0_);
    }
    return origin;
  }

  /// Returns the origin of what it loads.
  Origin issue(const Operation& operation, const PathAccess& access, const Origin& sources) {
    Origin needs = guard();
    if (access.counter != Counter::scalar) needs.add(exec_);
    if (const auto& memory = operation.memory; memory && memory->space != AddressSpace::image) {
      for (const auto at : {memory->vector_address, memory->scalar_base, memory->scalar_offset})
        needs.add(origin_of(operation.operand(at).registers));
    } else {
      needs.add(sources);
    }
    needs_[&access - accesses_.data()] = {earlier(needs.any), earlier(needs.vmem)};

    const auto now = static_cast<std::int32_t>((trip_ * path_.steps.size()) + access.step);
    Origin loaded{now, access.is_vmem() ? now : needs.vmem};
    if (!operation.memory || !operation.memory->is_in_lds()) return loaded;
    if (operation.memory->data_in_lds) lds_.add(loaded);
    if (operation.memory->kind != AccessKind::load) lds_.add(sources);
    loaded.add(lds_);
    return loaded;
  }

  [[nodiscard]] std::optional<EarlierStep> earlier(std::int32_t time) const {
    if (time == Origin::none) return std::nullopt;
    const std::size_t steps = path_.steps.size();
    return EarlierStep{time % steps, trip_ - static_cast<int>(time / steps)};
  }

  void write(const Operation& operation, Origin origin) {
    for (const RegisterRange range : operation.writes) {
      for (int at = range.first; at < range.end(); ++at) {
        if (!operation.keeps_old_value && range.halves == both_halves) registers_[at] = {};
        registers_[at].add(operation.saves_exec ? exec_ : origin);
      }
    }
    if (operation.opcode->writes_scc) scc_ = origin;
    if (operation.result_count > 0 && operation.operand(0).kind == Operand::Kind::m0) m0_ = origin;
    if (operation.saves_exec) origin.add(exec_);
    if (operation.exec != ExecChange::none) exec_ = origin;
  }

  const Path& path_;
  std::span<const PathAccess> accesses_;
  std::vector<NeededLoad> needs_;
  int trip_ = 0;
  std::vector<Origin> registers_ = std::vector<Origin>(register_count);
  Origin exec_;
  Origin scc_;
  Origin m0_;
  Origin lds_;
  std::vector<Guard> guards_;
};

}  // namespace

std::vector<NeededLoad> find_needs(const Path& path, const Waits& waits) {
  return NeedFinder(path, waits.accesses).run();
}

}  // namespace gfxocc::machine
