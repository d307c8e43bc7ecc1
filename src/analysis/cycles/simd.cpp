// The model moves from event to event, and not from cycle to cycle. A wave is *ready* once its last
// instruction, its operands and its counters let it go on. Its next instruction must also pass a
// *gate*, which is shut while a pipe is taken or a queue is full. The wave that can issue first
// does, and the oldest wins a tie, as on the hardware.
//
// That lets an old wave starve a young one, so the trips of all waves are counted together. After
// some trips to fill the queues, a window opens in which the stalls are added up.
//
// Advice on a library makes billions of events, so one must be cheap. Each gate keeps the turn of
// the wave that will pass it next, and an event looks again only at the gates that it has changed.
// A step that needs no gate and does not stall concerns no other wave, and is no event at all.
#include "analysis/cycles/simd.hpp"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <deque>

#include "analysis/cycles/steps.hpp"
#include "flow/budgets.hpp"
#include "support/memo.hpp"

namespace gfxocc::machine::simd {
namespace {

/// A time plus the number of a wave, so that the least is the earliest, and of those the oldest.
using Turn = Time;

constexpr std::uint64_t bit_of(std::size_t wave) { return std::uint64_t{1} << wave; }

struct Gate {
  Time opens = 0;
  std::uint64_t waiting = 0;  ///< A bit for each wave whose next step must pass it.
  Turn next = never;
};

/// The last values that were added.
template <class Value, std::size_t Size>
class Recent {
 public:
  void add(const Value& value) { values_[++count_ % Size] = value; }
  /// 0 is the newest.
  [[nodiscard]] const Value& back(std::size_t age = 0) const {
    return values_[(count_ - age) % Size];
  }

 private:
  std::size_t count_ = Size;
  std::array<Value, Size> values_{};
};

/// A unit that serves the instructions in its queue one after another.
class QueuedUnit {
 public:
  explicit QueuedUnit(int depth) : depth_(std::max(depth, 1)) {}

  /// Returns when it starts on this one.
  Time serve(Time now, Time length) {
    const Time start = std::max(now, ends_.back());
    ends_.add(start + length);
    return start;
  }
  [[nodiscard]] Time has_room_at() const { return ends_.back(depth_ - 1); }

 private:
  int depth_;
  Recent<Time, 16> ends_;
};

/// When a counter has fallen past an access, and the access that came back last by then.
struct Arrival {
  Time time = 0;
  std::uint32_t step = 0;
};

struct WaveState {
  const Step* step = nullptr;
  Time idle_since = 0;
  Recent<Time, dependency_window> results;
  Arrival awaited;  ///< At a wait.
  Counter awaited_counter = Counter::vector;
  std::array<Recent<Arrival, most_pending + 1>, counter_count> arrivals;
};

template <bool CountsStalls>
class Simd {
 public:
  Simd(std::span<const Step> trip, const Residents& residents, const SharedUnits& shared)
      : trip_(trip),
        residents_(residents),
        demand_(demand_of(trip)),
        waves_(residents.waves),
        lds_(shared.lds_queue / residents.sharers),
        vmem_(shared.vmem_queue / residents.sharers),
        most_bytes_(shared.bytes_in_flight * finest_part / residents.sharers),
        times_(CountsStalls ? trip.size() : 0) {}

  SteadyState run() && {
    for (std::size_t wave = 0; wave < waves_.size(); ++wave) {
      waves_[wave].step = trip_.data();
      queue(wave);
    }
    const std::size_t trips = trips_to_measure();
    run_until(std::max<std::size_t>(trips / 4, 1) * waves_.size());
    window_start_ = last_trip_end_;
    const double done_before = trips_done();
    run_until(trips_ + (trips * waves_.size()));
    for (const WaveState& wave : waves_) count_stall(wave, last_trip_end_);
    return summary(trips_done() - done_before);
  }

 private:
  /// A short trip needs many to fill the queues, and a long one settles in few.
  [[nodiscard]] std::size_t trips_to_measure() const {
    constexpr std::size_t least_events = 2048;
    const std::size_t events = trip_.size() * waves_.size();
    return std::max(least_events / events,
                    std::clamp<std::size_t>(budget::simulated_steps / events, 2, 8));
  }

  [[nodiscard]] std::uint32_t place_of(const WaveState& wave) const {
    return static_cast<std::uint32_t>(wave.step - trip_.data());
  }

  // Here and in `queue`, the two busy gates have branches of their own. The processor predicts
  // those, where it would have to wait for an index; that alone saves a third of the time.
  void run_until(std::size_t trips) {
    using enum Pipe;
    Gate& vector_gate = of(gates_, valu);
    Gate& scalar_gate = of(gates_, scalar);
    while (trips_ < trips) {
      Turn rare = never;
      for (const Pipe pipe : {matrix, transcendental, lds, vmem, none})
        rare = std::min(rare, of(gates_, pipe).next);
      if (const Turn others = std::min(rare, scalar_gate.next); vector_gate.next < others)
        issue(vector_gate, run_ahead(vector_gate, others));
      else if (scalar_gate.next < rare)
        issue(scalar_gate, scalar_gate.next);
      else
        issue(of(gates_, waves_[rare & wave_bits].step->gate), rare);
    }
  }

  /// The next wave at the VALU keeps it until an older one wants it. Takes the wave to the last
  /// such step before the turn `others`, and returns the turn of that step.
  LLVM_ATTRIBUTE_ALWAYS_INLINE Turn run_ahead(const Gate& valu, Turn others) {
    Turn turn = valu.next;
    const Step*& step = waves_[turn & wave_bits].step;
    if (CountsStalls || !step->keeps_valu) return turn;
    for (auto older = valu.waiting & (bit_of(turn & wave_bits) - 1); older != 0; older &= older - 1)
      others = std::min(others, ready_[std::countr_zero(older)]);
    const Step* last = step;
    for (; last->keeps_valu && turn + last->valu < others; ++last) turn += last->valu;
    step = last;
    return turn;
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void issue(Gate& gate, Turn turn) {
    const std::size_t number = turn & wave_bits;
    const Time now = turn & ~wave_bits;
    WaveState& wave = waves_[number];
    const Step& step = *wave.step;
    count_stall(wave, now);
    if (step.valu > 0) {
      // Matrix instructions and transcendentals are issued through the VALU.
      shut(Pipe::valu, now + step.valu, gate);
      shut(Pipe::matrix, now + std::max(step.valu, step.matrix), gate);
      shut(Pipe::transcendental, now + std::max(step.valu, step.transcendental), gate);
    } else if (step.scalar > 0) {
      gate.opens = now + step.scalar;
    }
    if (step.accesses_memory) access_memory(wave, now);
    go_on(wave, now);
    if (step.stays_at_gate) {
      ready_[number] = ready_at(wave);
      return choose_next(gate);
    }
    gate.waiting &= ~bit_of(number);
    choose_next(gate);
    if (&step == &trip_.back()) {
      wave.step = trip_.data();
      ++trips_;
      last_trip_end_ = now;
    }
    queue(number);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE static void go_on(WaveState& wave, Time now) {
    wave.results.add(now + wave.step->result_latency);
    wave.idle_since = now + wave.step->hold;
    ++wave.step;
  }

  /// The caller chooses the next wave of the gate that is being passed.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void shut(Pipe pipe, Time until, const Gate& passed) {
    Gate& gate = of(gates_, pipe);
    gate.opens = std::max(gate.opens, until);
    if (gate.waiting != 0 && &gate != &passed) choose_next(gate);
  }

  /// No younger wave can come before one that is ready when the gate opens.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void choose_next(Gate& gate) {
    Turn next = never;
    for (std::uint64_t rest = gate.waiting; rest != 0; rest &= rest - 1) {
      const int wave = std::countr_zero(rest);
      if (ready_[wave] <= gate.opens) {
        next = gate.opens + wave;
        break;
      }
      next = std::min(next, ready_[wave] + wave);
    }
    gate.next = next;
  }

  void access_memory(WaveState& wave, Time now) {
    const Step& step = *wave.step;
    Time back = now + step.latency;
    if (step.lds > 0) {
      back = lds_.serve(now, step.lds) + std::max(step.latency, step.lds);
      of(gates_, Pipe::lds).opens = lds_.has_room_at();
    } else if (step.vmem > 0) {
      back = vmem_.serve(now, step.vmem) + std::max(step.latency, step.vmem);
      Time& opens = of(gates_, Pipe::vmem).opens;
      opens = std::max(opens, vmem_.has_room_at());
      if (step.bytes > 0) in_flight_.emplace_back(back, step.bytes);
      for (bytes_ += step.bytes; bytes_ > most_bytes_; in_flight_.pop_front()) {
        opens = std::max(opens, in_flight_.front().first);
        bytes_ -= in_flight_.front().second;
      }
    }
    const auto raise = [&](Counter counter) {
      auto& arrivals = wave.arrivals[counter];
      const bool is_last = !step.is_hidden && back >= arrivals.back().time;
      arrivals.add(is_last ? Arrival{back, place_of(wave)} : arrivals.back());
    };
    if (step.raises != Counter::counter_count) raise(step.raises);
    if (step.is_flat) raise(Counter::lds);
  }

  /// When its last instruction, its operands and its counters let a wave take its next step.
  LLVM_ATTRIBUTE_ALWAYS_INLINE static Time ready_at(WaveState& wave) {
    const Step& step = *wave.step;
    Time ready = wave.idle_since;
    if (step.reads_from > 0) ready = std::max(ready, wave.results.back(step.reads_from - 1));
    if (!step.is_wait) return ready;
    wave.awaited = {};
    for (int counter = 0; counter < counter_count; ++counter) {
      if (step.leaves[counter] == CounterEvent::no_wait) continue;
      const Arrival& arrival = wave.arrivals[counter].back(step.leaves[counter]);
      if (arrival.time <= wave.awaited.time) continue;
      wave.awaited = arrival;
      wave.awaited_counter = static_cast<Counter>(counter);
    }
    return std::max(ready, wave.awaited.time);
  }

  /// Takes a wave as far as it gets by itself, and has it wait there.
  LLVM_ATTRIBUTE_ALWAYS_INLINE void queue(std::size_t number) {
    WaveState& wave = waves_[number];
    Time ready = ready_at(wave);
    for (; wave.step->is_private && ready == wave.idle_since; ready = ready_at(wave))
      go_on(wave, ready);
    if (wave.step->gate == Pipe::valu)
      wait_at(Pipe::valu, number, ready);
    else if (wave.step->gate == Pipe::scalar)
      wait_at(Pipe::scalar, number, ready);
    else if (wave.step->joins_waves)
      arrive_at_barrier(number);
    else
      wait_at(wave.step->gate, number, ready);
  }

  LLVM_ATTRIBUTE_ALWAYS_INLINE void wait_at(Pipe pipe, std::size_t number, Time ready) {
    Gate& gate = of(gates_, pipe);
    ready_[number] = ready;
    gate.waiting |= bit_of(number);
    gate.next = std::min(gate.next, std::max(ready, gate.opens) + static_cast<Turn>(number));
  }

  void arrive_at_barrier(std::size_t number) {
    const std::size_t first = number - (number % residents_.workgroup_waves);
    const std::size_t end = std::min(first + residents_.workgroup_waves, waves_.size());
    if (++at_barrier_[first] < end - first) return;
    at_barrier_[first] = 0;
    Time last = 0;
    for (std::size_t wave = first; wave < end; ++wave)
      last = std::max(last, waves_[wave].idle_since);
    for (std::size_t wave = first; wave < end; ++wave) wait_at(Pipe::none, wave, last);
  }

  void count_stall(const WaveState& wave, Time now) {
    if constexpr (!CountsStalls) return;
    const double stall = cycles_of(now - std::max(wave.idle_since, window_start_));
    if (stall <= 0) return;
    StepTime& time = times_[place_of(wave)];
    time.stall += stall;
    if (!wave.step->is_wait) return;
    time.stall_by_counter[wave.awaited_counter] += static_cast<float>(stall);
    times_[wave.awaited.step].blamed += stall;
  }

  /// With the trips that are under way, each by how much of the busiest pipe's work it has done.
  [[nodiscard]] double trips_done() const {
    const auto busiest = std::ranges::max_element(demand_) - demand_.begin();
    auto trips = static_cast<double>(trips_);
    if (demand_[busiest] == 0) return trips;
    std::vector<Time> before(trip_.size());
    for (std::size_t at = 1; at < trip_.size(); ++at)
      before[at] = before[at - 1] + trip_[at - 1].*pipe_times[busiest];
    for (const WaveState& wave : waves_)
      trips += cycles_of(before[place_of(wave)]) / demand_[busiest];
    return trips;
  }

  SteadyState summary(double trips) {
    const auto waves = static_cast<double>(waves_.size());
    // A window that ends with fuller queues than it began with would flatter the pipes.
    const double per_trip = std::max(waves * cycles_of(last_trip_end_ - window_start_) / trips,
                                     busiest_cycles(demand_, residents_));
    if constexpr (!CountsStalls) return {per_trip};
    for (StepTime& time : times_) {
      time.stall /= trips;
      time.blamed /= trips;
      for (float& stall : time.stall_by_counter) stall /= static_cast<float>(trips);
    }
    Time valu_work = 0;  // Without the cycles in which a matrix instruction only blocks it.
    for (const Step& step : trip_) valu_work += step.matrix == 0 ? step.valu : 0;
    const auto share = [&](double cycles) { return waves * cycles / per_trip; };
    return {per_trip,
            {.matrix = share(of(demand_, Pipe::matrix)),
             .valu = share(std::max(cycles_of(valu_work), of(demand_, Pipe::transcendental))),
             .salu = share(of(demand_, Pipe::scalar)),
             .lds = share(of(demand_, Pipe::lds)),
             .vmem = share(of(demand_, Pipe::vmem))},
            std::move(times_)};
  }

  std::span<const Step> trip_;
  Residents residents_;
  PipeCycles demand_;  ///< Of one trip of one wave.

  Time last_trip_end_ = 0;
  std::size_t trips_ = 0;  ///< Of all waves together.
  std::vector<WaveState> waves_;
  std::array<Time, wave_bits + 1> ready_{};              ///< By wave, since a gate reads several.
  std::array<std::size_t, wave_bits + 1> at_barrier_{};  ///< By the first wave of a workgroup.
  std::array<Gate, pipe_count + 1> gates_{};
  QueuedUnit lds_;
  QueuedUnit vmem_;
  std::deque<std::pair<Time, std::int64_t>> in_flight_;
  std::int64_t bytes_ = 0;
  std::int64_t most_bytes_;

  Time window_start_ = never;
  std::vector<StepTime> times_;
};

}  // namespace
}  // namespace gfxocc::machine::simd

namespace gfxocc::machine {

SteadyState run_simd(std::span<const Price> trip, const Residents& residents,
                     const SharedUnits& shared) {
  return simd::Simd</*CountsStalls=*/true>(simd::steps_of(trip), residents, shared).run();
}

double cycles_per_trip(std::span<const Price> trip, const Residents& residents,
                       const SharedUnits& shared) {
  // The instances of a template, and one kernel on related targets, often differ in nothing that
  // has a price. These results take 12 MiB.
  static Memo<double> known(300'000);
  const std::vector<simd::Step> steps = simd::steps_of(trip);
  return known.look_up(
      [&] { return simd::Simd</*CountsStalls=*/false>(steps, residents, shared).run().per_trip; },
      std::span(steps), residents, shared);
}

double least_cycles_per_trip(std::span<const Price> trip, const Residents& residents) {
  return simd::busiest_cycles(simd::demand_of(simd::steps_of(trip)), residents);
}

}  // namespace gfxocc::machine
