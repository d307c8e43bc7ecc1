// The model moves from event to event, and not from cycle to cycle. A wave is *ready* once its last
// instruction, its operands and its counters let it go on. Its next instruction must also pass a
// *gate*, which is shut while a pipe is taken or a queue is full. The wave that can issue first
// does, and the oldest wins a tie, as on the hardware.
//
// That lets an old wave starve a young one, so the trips of all waves are counted together. After
// some trips to fill the queues, a window opens in which the stalls are added up.
#include "analysis/cycles/simd.hpp"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <deque>
#include <limits>

#include "flow/budgets.hpp"

namespace gfxocc::machine {
namespace {

using Time = double;
constexpr Time never = std::numeric_limits<Time>::infinity();

enum class Pipe : std::uint8_t { valu, matrix, transcendental, scalar, lds, vmem, none };
constexpr std::size_t pipe_count = 6;

/// The cycles for which a step takes each pipe.
using PipeCycles = std::array<double, pipe_count>;

template <class Array>
auto& of(Array& array, Pipe pipe) {
  return array[static_cast<std::size_t>(pipe)];
}

PipeCycles pipe_cycles(const Price& price) {
  const IssueCost& cost = price.issue;
  return {static_cast<double>(cost.valu),
          static_cast<double>(cost.matrix),
          static_cast<double>(cost.transcendental),
          static_cast<double>(cost.scalar),
          price.lds,
          price.vmem};
}

Pipe gate_of(const Price& price) {
  if (price.issue.awaits_matrix) return Pipe::matrix;
  if (price.issue.transcendental > 0) return Pipe::transcendental;
  if (price.issue.valu > 0) return Pipe::valu;
  if (price.issue.scalar > 0) return Pipe::scalar;
  if (price.vmem > 0) return Pipe::vmem;
  return price.lds > 0 ? Pipe::lds : Pipe::none;
}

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
  std::array<Value, Size> values_{};
  std::size_t count_ = Size;
};

/// A unit that serves the instructions in its queue one after another.
class QueuedUnit {
 public:
  explicit QueuedUnit(int depth) : depth_(std::max(depth, 1)) {}

  /// Returns when it starts on this one.
  Time serve(Time now, double cycles) {
    const Time start = std::max(now, ends_.back());
    ends_.add(start + cycles);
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
  std::size_t step = 0;
  Time idle_since = 0;
  Arrival awaited;  ///< At a wait.
  Counter awaited_counter = Counter::vector;
  std::array<Recent<Arrival, most_pending + 1>, counter_count> arrivals;
  Recent<Time, dependency_window> results;
};

class Simd {
 public:
  Simd(std::span<const Price> trip, const Residents& residents, const SharedUnits& shared)
      : trip_(trip),
        residents_(residents),
        waves_(residents.waves),
        next_(residents.waves),
        at_barrier_(residents.waves),
        lds_(shared.lds_queue / residents.sharers),
        vmem_(shared.vmem_queue / residents.sharers),
        most_bytes_(static_cast<double>(shared.bytes_in_flight) / residents.sharers),
        times_(trip.size()) {
    for (const Price& price : trip) {
      gates_by_step_.push_back(gate_of(price));
      for (const auto& [sum, cycles] : llvm::zip(demand_, pipe_cycles(price))) sum += cycles;
      if (price.issue.matrix == 0) valu_work_ += price.issue.valu;
    }
  }

  SteadyState run() && {
    for (std::size_t wave = 0; wave < waves_.size(); ++wave) prepare(wave);
    const std::size_t trips = trips_to_measure();
    run_until(std::max<std::size_t>(trips / 4, 1) * waves_.size());
    window_start_ = now_;
    const double done_before = trips_done();
    run_until(trips_ + (trips * waves_.size()));
    for (const WaveState& wave : waves_) count_stall(wave);
    return summary(trips_done() - done_before);
  }

 private:
  struct Next {
    Time ready = 0;
    Pipe gate = Pipe::none;
  };

  /// A short trip needs many to fill the queues, and a long one settles in few.
  [[nodiscard]] std::size_t trips_to_measure() const {
    constexpr std::size_t least_events = 2048;
    const std::size_t events = trip_.size() * waves_.size();
    return std::max(least_events / events,
                    std::clamp<std::size_t>(budget::simulated_steps / events, 2, 8));
  }

  [[nodiscard]] Time time_of(std::size_t wave) const {
    return std::max(next_[wave].ready, of(gates_, next_[wave].gate));
  }

  /// This search is most of the model's work. The bits of times that are not negative sort as the
  /// times do, so with a wave's number in the lowest bits it is one minimum, without a branch.
  [[nodiscard]] std::size_t earliest_wave() const {
    constexpr std::uint64_t number_bits = 63;
    std::uint64_t earliest = UINT64_MAX;
    for (std::size_t wave = 0; wave < next_.size(); ++wave)
      earliest =
          std::min(earliest, (std::bit_cast<std::uint64_t>(time_of(wave)) & ~number_bits) | wave);
    return earliest & number_bits;
  }

  void run_until(std::size_t trips) {
    while (trips_ < trips) {
      const std::size_t wave = earliest_wave();
      now_ = time_of(wave);
      issue(wave);
    }
  }

  void issue(std::size_t number) {
    WaveState& wave = waves_[number];
    const Price& price = trip_[wave.step];
    count_stall(wave);
    take_pipes(price.issue);
    if (price.raises || price.vmem > 0) access_memory(wave, price);
    wave.results.add(now_ + price.issue.result_latency);
    wave.idle_since = now_ + price.issue.hold;
    if (++wave.step == trip_.size()) {
      wave.step = 0;
      ++trips_;
    }
    prepare(number);
  }

  void take_pipes(const IssueCost& cost) {
    const auto shut = [&](Pipe pipe, int cycles) {
      of(gates_, pipe) = std::max(of(gates_, pipe), now_ + cycles);
    };
    if (cost.scalar > 0) shut(Pipe::scalar, cost.scalar);
    if (cost.valu == 0) return;
    // Matrix instructions and transcendentals are issued through the VALU.
    shut(Pipe::valu, cost.valu);
    shut(Pipe::matrix, std::max(cost.valu, cost.matrix));
    shut(Pipe::transcendental, std::max(cost.valu, cost.transcendental));
  }

  void access_memory(WaveState& wave, const Price& price) {
    Time back = now_ + price.latency;
    if (price.lds > 0) {
      back = lds_.serve(now_, price.lds) + std::max(price.latency, price.lds);
      of(gates_, Pipe::lds) = lds_.has_room_at();
    } else if (price.vmem > 0) {
      back = vmem_.serve(now_, price.vmem) + std::max(price.latency, price.vmem);
      Time& gate = of(gates_, Pipe::vmem);
      gate = std::max(gate, vmem_.has_room_at());
      if (price.bytes > 0) in_flight_.emplace_back(back, price.bytes);
      for (bytes_ += price.bytes; bytes_ > most_bytes_; in_flight_.pop_front()) {
        gate = std::max(gate, in_flight_.front().first);
        bytes_ -= in_flight_.front().second;
      }
    }
    const auto raise = [&](Counter counter) {
      auto& arrivals = wave.arrivals[counter];
      const bool is_last = !price.is_hidden && back >= arrivals.back().time;
      arrivals.add(is_last ? Arrival{back, static_cast<std::uint32_t>(wave.step)}
                           : arrivals.back());
    };
    if (price.raises) raise(*price.raises);
    if (price.is_flat) raise(Counter::lds);
  }

  /// Works out when a wave is ready for its next step.
  void prepare(std::size_t number) {
    WaveState& wave = waves_[number];
    const Price& price = trip_[wave.step];
    Time ready = wave.idle_since;
    if (price.reads_from > 0) ready = std::max(ready, wave.results.back(price.reads_from - 1));
    if (price.is_wait) {
      wave.awaited = {};
      for (int counter = 0; counter < counter_count; ++counter) {
        if (price.leaves[counter] == CounterEvent::no_wait) continue;
        const Arrival& arrival = wave.arrivals[counter].back(price.leaves[counter]);
        if (arrival.time <= wave.awaited.time) continue;
        wave.awaited = arrival;
        wave.awaited_counter = static_cast<Counter>(counter);
      }
      ready = std::max(ready, wave.awaited.time);
    }
    next_[number] = {ready, gates_by_step_[wave.step]};
    if (price.issue.joins_waves) arrive_at_barrier(number);
  }

  void arrive_at_barrier(std::size_t number) {
    const std::size_t first = number - (number % residents_.workgroup_waves);
    const std::size_t end = std::min(first + residents_.workgroup_waves, waves_.size());
    next_[number].ready = never;
    if (++at_barrier_[first] < end - first) return;
    at_barrier_[first] = 0;
    Time last = 0;
    for (std::size_t wave = first; wave < end; ++wave)
      last = std::max(last, waves_[wave].idle_since);
    for (std::size_t wave = first; wave < end; ++wave) next_[wave].ready = last;
  }

  void count_stall(const WaveState& wave) {
    const double stall = now_ - std::max(wave.idle_since, window_start_);
    if (stall <= 0) return;
    times_[wave.step].stall += stall;
    if (!trip_[wave.step].is_wait) return;
    times_[wave.step].stall_by_counter[wave.awaited_counter] += static_cast<float>(stall);
    times_[wave.awaited.step].blamed += stall;
  }

  /// With the trips that are under way, each by how much of the busiest pipe's work it has done.
  [[nodiscard]] double trips_done() const {
    const auto busiest = std::ranges::max_element(demand_) - demand_.begin();
    auto trips = static_cast<double>(trips_);
    if (demand_[busiest] == 0) return trips;
    std::vector<double> before{0};
    for (const Price& price : trip_) before.push_back(before.back() + pipe_cycles(price)[busiest]);
    for (const WaveState& wave : waves_) trips += before[wave.step] / before.back();
    return trips;
  }

  SteadyState summary(double trips) {
    const auto waves = static_cast<double>(waves_.size());
    // A window that ends with fuller queues than it began with would flatter the pipes.
    const double per_trip =
        std::max({waves * (now_ - window_start_) / trips, waves * std::ranges::max(demand_), 1.0});
    for (StepTime& time : times_) {
      time.stall /= trips;
      time.blamed /= trips;
      for (float& stall : time.stall_by_counter) stall /= static_cast<float>(trips);
    }
    const auto share = [&](double cycles) { return waves * cycles / per_trip; };
    return {per_trip,
            {.matrix = share(of(demand_, Pipe::matrix)),
             .valu = share(std::max(valu_work_, of(demand_, Pipe::transcendental))),
             .salu = share(of(demand_, Pipe::scalar)),
             .lds = share(of(demand_, Pipe::lds)),
             .vmem = share(of(demand_, Pipe::vmem))},
            std::move(times_)};
  }

  std::span<const Price> trip_;
  Residents residents_;
  std::vector<Pipe> gates_by_step_;
  PipeCycles demand_{};   ///< Of one trip of one wave.
  double valu_work_ = 0;  ///< Without the cycles in which a matrix instruction only blocks it.

  Time now_ = 0;
  std::size_t trips_ = 0;  ///< Of all waves together.
  std::vector<WaveState> waves_;
  std::vector<Next> next_;               ///< Apart from the waves, since every event reads all.
  std::vector<std::size_t> at_barrier_;  ///< By the first wave of a workgroup.
  std::array<Time, pipe_count + 1> gates_{};
  QueuedUnit lds_;
  QueuedUnit vmem_;
  std::deque<std::pair<Time, double>> in_flight_;
  double bytes_ = 0;
  double most_bytes_;

  Time window_start_ = never;
  std::vector<StepTime> times_;
};

}  // namespace

SteadyState run_simd(std::span<const Price> trip, const Residents& residents,
                     const SharedUnits& shared) {
  return Simd(trip, residents, shared).run();
}

}  // namespace gfxocc::machine
