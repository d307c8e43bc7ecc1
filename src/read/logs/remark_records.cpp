// From a list of remarks to kernels.
#include <llvm/ADT/StringExtras.h>

#include <bitset>
#include <deque>
#include <map>

#include "model/note_code.hpp"
#include "read/logs/remarks.hpp"
#include "read/logs/unsaid.hpp"
#include "support/bounds.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using Field = RemarkField;
constexpr std::size_t field_count = static_cast<std::size_t>(Field::lds) + 1;
using Fields = std::bitset<field_count>;

constexpr std::size_t position(Field field) { return static_cast<std::size_t>(field); }

/// The remarks of one source from a name up to the next name.
struct Record {
  std::array<std::string_view, field_count> values{};
  Fields present{};
  bool in_order = true;
  Record* previous = nullptr;  ///< Of the same source.
  Record* next = nullptr;

  [[nodiscard]] bool has(Field field) const { return present[position(field)]; }
  [[nodiscard]] std::string_view operator[](Field field) const {
    return values.at(position(field));
  }

  /// LLVM 15 and 16 also print device functions, with an occupancy of 0 and no LDS.
  [[nodiscard]] bool is_device_function() const {
    return (*this)[Field::occupancy] == "0" && !has(Field::lds);
  }
  [[nodiscard]] bool is_whole(const Fields& expected) const {
    return in_order && (is_device_function() || (present & expected) == expected);
  }
};

std::deque<Record> group(const std::vector<Remark>& lines) {
  std::deque<Record> records;
  std::map<std::string_view, Record*> open;
  const bool has_names = std::ranges::count(lines, Field::name, &Remark::field) > 0;
  for (const Remark& remark : lines) {
    Record*& record = open[remark.source];
    if (remark.field == Field::name || record == nullptr ||
        (!has_names && record->has(remark.field))) {
      records.push_back({.previous = record});
      if (record != nullptr) record->next = &records.back();
      record = &records.back();
    }
    const std::size_t at = position(remark.field);
    record->in_order &= (record->present >> at).none();
    record->present.set(at);
    record->values.at(at) = remark.value;
  }
  return records;
}

/// A log may have been filtered, so a record needs only the lines that the log has anywhere.
/// People also leave out the name.
Fields expected_fields(const std::deque<Record>& records) {
  Fields expected;
  for (const Record& record : records) expected |= record.present;
  return expected.reset(position(Field::name))
      .reset(position(Field::agprs))
      .reset(position(Field::dynamic_stack));
}

/// Two compilers at one source location leave a short record and then one with lines to spare.
/// A whole-looking record between two such may be made of both.
bool is_trustworthy(const Record& record, const Fields& expected) {
  return record.is_whole(expected) &&
         (record.previous == nullptr || record.previous->is_whole(expected) ||
          record.next == nullptr || record.next->in_order);
}

Kernel kernel_of_record(const Record& record, const TargetId& target) {
  bool has_expression = false;
  const auto count = [&](Field field) -> std::optional<int> {
    if (int value = 0; llvm::to_integer(record[field], value, 10) && as_count(value)) return value;
    has_expression |= record.has(field);
    return std::nullopt;
  };
  Kernel kernel = target.new_kernel();
  kernel.name = record[Field::name];
  kernel.vgprs = count(Field::vgprs);
  kernel.agprs = record.has(Field::agprs) ? count(Field::agprs) : kernel.agprs;
  kernel.sgprs = count(Field::sgprs);
  kernel.scratch_bytes = count(Field::scratch);
  kernel.vgpr_spills = count(Field::vgpr_spills);
  kernel.sgpr_spills = count(Field::sgpr_spills);
  kernel.lds_bytes = count(Field::lds);
  kernel.stated.waves = count(Field::occupancy);
  if (record.has(Field::dynamic_stack))
    kernel.dynamic_stack = llvm::StringRef(record[Field::dynamic_stack]).equals_insensitive("true");
  if (kernel.vgprs && kernel.agprs && target.known != nullptr)
    kernel.total_vgprs = make_unit(*target.known).total_vgprs(*kernel.vgprs, *kernel.agprs);
  else if (kernel.agprs == 0 || !record.has(Field::agprs))
    kernel.total_vgprs = kernel.vgprs;

  if (has_expression)
    add_note(
        kernel, NoteCode::unevaluated_expression,
        "The compiler printed expressions, not numbers, since a callee is unknown; those values "
        "are unknown here. The assembly or the code object has them.");
  return kernel;
}

TargetId target_of(const Remarks& remarks, const std::optional<Device>& device) {
  TargetId target;
  if (device)
    target = target_id_of(*device);
  else if (remarks.targets.size() == 1)
    target = parse_target_id(remarks.targets.front());
  target.producer = remarks.producer;
  return target;
}

struct Candidate {
  Kernel kernel;
  Suitability suitability;
  bool suits_agprs;
};

/// Only the AGPR line and the occupancy tell a record's target.
Candidate candidate_of(const Record& record, const TargetId& target, std::optional<int> wave_size) {
  Kernel kernel = kernel_of_record(record, target);
  const Suitability suitability = assume_from_printed_waves(kernel, wave_size);
  const bool suits_agprs =
      target.known == nullptr ||
      record.has(Field::agprs) == (target.known->architecture->agprs != AgprFile::none);
  if (!suits_agprs)
    add_note(kernel, NoteCode::target_mismatch,
             formatted("The remarks {} AGPRs, so they are probably not for {}.",
                       record.has(Field::agprs) ? "list" : "do not list", target.name.view()));
  else if (suitability == Suitability::impossible)
    add_note(kernel, NoteCode::target_mismatch,
             formatted("With these counts {} cannot have an occupancy of {}, so the remarks are "
                       "probably for another target.",
                       target.name.view(), *kernel.stated.waves));
  return {std::move(kernel), suits_agprs ? suitability : Suitability::impossible, suits_agprs};
}

/// A build for several targets prints each kernel once for each. Returns how many were dropped.
std::size_t drop_other_targets(std::vector<Candidate>& candidates, bool has_several_targets) {
  std::map<std::string, Suitability> best;
  for (const Candidate& each : candidates) {
    Suitability& of_name = best.try_emplace(each.kernel.name.str(), each.suitability).first->second;
    of_name = std::min(of_name, each.suitability);
  }
  const bool some_suit = std::ranges::any_of(candidates, &Candidate::suits_agprs);
  const Suitability doubtful =
      has_several_targets ? Suitability::other_bound : Suitability::unusual;
  return std::erase_if(candidates, [&](const Candidate& each) {
    return (some_suit && !each.suits_agprs) ||
           (each.suitability >= doubtful && each.suitability > best[each.kernel.name.str()]);
  });
}

}  // namespace

void add_kernels(const Remarks& remarks, const Place& place, Contents& contents) {
  const std::deque<Record> records = group(remarks.lines);
  const Fields expected = expected_fields(records);
  const std::optional<Device> device = place.options->only_device();
  const TargetId target = target_of(remarks, device);

  std::size_t damaged = 0;
  std::vector<Candidate> candidates;
  for (const Record& record : records) {
    if (!is_trustworthy(record, expected)) {
      ++damaged;
    } else if (!record.is_device_function()) {
      Candidate candidate = candidate_of(record, target, place.options->wave_size);
      if (!record.has(Field::name))
        candidate.kernel.name = stand_in_name("kernel", candidates.size());
      candidates.push_back(std::move(candidate));
    }
  }
  if (const std::size_t others = drop_other_targets(candidates, remarks.targets.size() > 1))
    contents.warnings.push_back(formatted(
        "left out {} whose AGPRs or occupancy point to another target than {}; remarks do not "
        "name theirs, so build for one at a time, or pass the binary",
        counted(others, "record"), target.name.view()));

  for (Candidate& candidate : candidates) {
    Kernel& kernel = contents.kernels.emplace_back(std::move(candidate.kernel));
    if (remarks.targets.size() > 1)
      add_note(kernel, NoteCode::several_targets,
               formatted("The build was for {}, and remarks do not say which is for "
                         "which; build for one at a time, or pass the binary.",
                         llvm::join(remarks.targets, ", ")));
    else if (!device && target.name)
      add_note(kernel, NoteCode::inferred_target,
               "The target is taken from the echoed command or the file's name; -t overrides it.");
  }
  add_kernels_over_limits(remarks.limit_errors, target_of({.targets = remarks.targets}, device),
                          place, contents);
  if (damaged > 0)
    contents.skipped.push_back(
        formatted("dropped {} that parallel compilers garbled or that {} cut short; build with -j1 "
                  "or make -O, or with Ninja",
                  counted(damaged, "damaged record"), damaged == 1 ? "was" : "were"));
  contents.why_empty = "its kernel-resource-usage remarks hold no whole record of a kernel";
}

}  // namespace gfxocc
