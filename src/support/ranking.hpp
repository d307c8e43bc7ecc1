#pragma once

#include <functional>
#include <map>
#include <vector>

namespace gfxocc {

/// Equals keep their order. `std::stable_sort` of libstdc++ 12 does not compile without a warning.
template <class Row, class Key>
void sort_greatest_first(std::vector<Row>& rows, Key key) {
  std::multimap<double, Row, std::greater<>> ranked;
  for (Row& row : rows) {
    const double weight = std::invoke(key, row);
    ranked.emplace(weight, std::move(row));
  }
  rows.clear();
  for (auto& [weight, row] : ranked) rows.push_back(std::move(row));
}

}  // namespace gfxocc
