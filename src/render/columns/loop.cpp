#include "render/columns/loop.hpp"

#include "render/columns/located.hpp"

namespace gfxocc {
namespace {

using namespace located;
using L = LoopFacts;

/// A member of a row that is an object with these columns.
template <auto Member, const auto& List, class Row = decltype(owner_of(Member))>
constexpr Column<Row> object(std::string_view key) {
  return {.key = key, .append_json = [](const Row& row, Buffer& out) {
            records::append_object(records::Constant<List>(), row.*Member, out);
          }};
}

// clang-format off
constexpr std::array spills{
    field<&SpillCounts::scratch>("scratch"), field<&SpillCounts::agpr>("agpr"), field<&SpillCounts::lane>("lane")};

using M = InstructionMix;
constexpr std::array mix{
    field<&M::valu>("valu"), field<&M::matrix>("matrix"), field<&M::salu>("salu"), field<&M::smem>("smem"),
    field<&M::vmem>("vmem"), field<&M::lds>("lds"), field<&M::branch>("branch"), field<&M::wait>("wait"),
    field<&M::barrier>("barrier"), field<&M::nop>("nop")};

using B = BytesAsked;
constexpr std::array bytes{
    field<&B::global_load>("global_load"), field<&B::global_store>("global_store"),
    field<&B::lds_load>("lds_load"), field<&B::lds_store>("lds_store"),
    field<&B::scratch_load>("scratch_load"), field<&B::scratch_store>("scratch_store"), field<&B::flat>("flat")};

using T = TripCounts;
constexpr std::array trip{
    field<&T::instructions>("instructions"), object<&T::spills, spills>("spills"), object<&T::mix, mix>("mix"),
    object<&T::bytes, bytes>("bytes"), field<&T::matrix_cycles>("matrix_cycles"),
    field<&T::full_drains>("full_drains"), field<&T::forced_drains>("forced_drains"), field<&T::lds_cycles>("lds_cycles")};

constexpr std::array peak{field<&LoopPeak::total_vgprs>("total_vgprs"), field<&LoopPeak::sgprs>("sgprs")};

constexpr std::array in_flight{
    field<&LoadsInFlight::vmem>("vmem"), field<&LoadsInFlight::lds>("lds"), field<&LoadsInFlight::smem>("smem")};

/// A column of `trip`, for a loop's greatest counts.
template <std::size_t At>
constexpr Column<L> most() {
  if constexpr (trip[At].get != nullptr)
    return {trip[At].key, [](const L& loop) { return trip[At].get(loop.most); }};
  else
    return {.key = trip[At].key, .append_json = [](const L& loop, Buffer& out) { trip[At].append_json(loop.most, out); }};
}

template <std::size_t... At>
constexpr auto columns_with(std::index_sequence<At...> /*of_trip*/) {
  Column<L> least = object<&L::least, trip>("least");
  least.has = [](const L& loop) { return loop.least != loop.most; };
  return std::array{
      field<&L::parent>("parent"), field<&L::depth>("depth"), field<&L::address>("address"), file<L>, line<L>,
      field<&L::trips>("trips"), field<&L::main>("main"), object<&L::peak, peak>("peak"), most<At>()...,
      object<&L::loads_in_flight, in_flight>("loads_in_flight"), least, field<&L::callee>("callee")};
}

constexpr auto columns = columns_with(std::make_index_sequence<trip.size()>());
// clang-format on

}  // namespace

Columns<LoopFacts> loop_columns() { return unrolled<LoopFacts, columns>(); }

void append_spill_counts(const SpillCounts& counts, Buffer& out) {
  append_json_object<SpillCounts>(spills, counts, out);
}

}  // namespace gfxocc
