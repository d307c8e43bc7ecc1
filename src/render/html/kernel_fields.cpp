#include "render/html/kernel_fields.hpp"

#include <llvm/ADT/STLExtras.h>

#include "gfxocc/analysis.hpp"
#include "gfxocc/assessment.hpp"
#include "render/columns/kernel.hpp"
#include "render/html/advice.hpp"

namespace gfxocc::html {
namespace {

using K = const Kernel&;
using KernelColumn = Column<Kernel>;
using Path = std::vector<const KernelColumn*>;

void append_own_advice(K k, Buffer& out) {
  if (k.advice) return append_advice(pieces_of(k, true), out);
  append_advice(advise_in_full(k), out);
}

// clang-format off
constexpr auto what_if = std::to_array<KernelColumn>({
    {"target",       [](K k) -> Cell { return unit_of(k).target->name; }},
    {"padded_vgprs", [](K k) -> Cell { return usage_of(k).padded_vgprs; }},
    {"padded_sgprs", [](K k) -> Cell { return usage_of(k).padded_sgprs; }},
});

constexpr auto page_columns = std::to_array<KernelColumn>({
    {"all_lds_bytes", [](K k) -> Cell { return k.all_lds_bytes(); }},
    {"has_default_bound", [](K k) -> Cell { return k.has_default_bound(); }},
    {.key = "advice", .append_json = append_own_advice},
    {.key = "remarks", .append_json = append_remarks},
    {.key = "gaps", .append_json = append_gaps},
    group<Kernel>("what_if", has_occupancy, what_if, ""),
});
// clang-format on

void append_value(const Path& path, const Kernel* kernel, Buffer& out) {
  const auto applies = [&](const KernelColumn* column) { return column->applies_to(*kernel); };
  if (kernel == nullptr || !llvm::all_of(path, applies))
    Cell().append_json(out);
  else if (path.back()->append_json != nullptr)
    path.back()->append_json(*kernel, out);
  else
    path.back()->get(*kernel).append_json(out);
}

void add_fields(std::vector<Field>& fields, std::span<const Kernel* const> kernels,
                Columns<Kernel> columns, const std::string& prefix = "", const Path& above = {}) {
  for (const KernelColumn& column : columns) {
    if (column.key.empty()) continue;
    const std::string key = prefix + std::string(column.key);
    Path path = above;
    path.push_back(&column);
    if (column.group != nullptr)
      add_fields(fields, kernels, column.members(), key + ".", path);
    else
      fields.push_back({key, [kernels, path](std::size_t row, Buffer& out) {
                          append_value(path, kernels[row], out);
                        }});
  }
}

}  // namespace

std::vector<Field> kernel_fields(std::span<const Kernel* const> kernels) {
  std::vector<Field> fields;
  add_fields(fields, kernels, kernel_columns());
  add_fields(fields, kernels, page_columns);
  return fields;
}

}  // namespace gfxocc::html
