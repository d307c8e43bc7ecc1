#include "read/collector.hpp"

#include <atomic>
#include <iterator>

#include "read/refusals.hpp"
#include "read/skipped.hpp"
#include "read/withdrawn.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

// Room is reserved ahead, by this guess: pages that stay untouched cost nothing, while growing
// would hold every kernel twice.
constexpr std::uint64_t usual_bytes_per_kernel = 8192;

constexpr std::string_view unpacks_too_far =
    "its members together unpack to more than the limits allow, like a decompression bomb; if that "
    "is intended, raise --max-unpacked or --max-ratio";

template <class Item>
void move_to_end(std::vector<Item>& all, std::vector<Item> more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

}  // namespace

std::set<std::string_view> withdrawn_files(const Report& report) {
  std::set<std::string_view> files;
  for (const Error& error : report.errors)
    if (error.message == unpacks_too_far || error.message == changed_while_read)
      files.insert(error.file.view());
  return files;
}

void Collector::collect_finished() {
  while (!path_.empty()) {
    Step& step = path_.back();
    if (step.next_child == step.children->size()) {
      if (step.node != nullptr) leave(step, path_[path_.size() - 2]);
      path_.pop_back();
      continue;
    }
    PartNode& child = (*step.children)[step.next_child];
    if (!std::atomic_ref(child.is_finished).load()) return;
    ++step.next_child;
    path_.push_back({&child, &child.children, 0, report_.kernels.size(), report_.errors.size(),
                     report_.skipped.size()});
    enter(path_.back());
  }
}

void Collector::enter(Step& step) {
  PartNode& node = *step.node;
  const Place& place = node.part.place;
  Contents& contents = node.contents;
  step.has_answer = node.has_results || !contents.errors.empty();
  for (const std::string_view reason : {refusals::bitcode, refusals::ir_in_folder, refusals::spirv})
    if (contents.why_empty == reason) step.why_unallocated = reason;
  if (why_empty_.empty() && !contents.skipped.empty())
    why_empty_ = formatted("no GPU kernels found; {}: {}", place.name(), contents.skipped.front());
  if (why_empty_.empty() && !contents.why_empty.empty())
    why_empty_ =
        place.role == Role::found && node.is_file
            ? formatted("no GPU kernels found; {}: {}", place.file.view(), contents.why_empty)
            : contents.why_empty;

  if (!node.prints.empty() && !kept_.add(place.build_file, std::exchange(node.prints, {}))) {
    contents.kernels = std::vector<Kernel>();
    contents.in_order = nullptr;
  }
  if (contents.in_order) std::exchange(contents.in_order, nullptr)();

  std::vector<Kernel>& kernels = report_.kernels;
  if (kernels.empty() && contents.kernels.size() > kernels.capacity()) {
    kernels = std::move(contents.kernels);
  } else {
    if (kernels.empty() && !node.children.empty())
      kernels.reserve(std::min<std::uint64_t>(node.size / usual_bytes_per_kernel, 1 << 18));
    move_to_end(kernels, std::move(contents.kernels));
  }
  if (contents.functions) {
    if (!report_.functions) report_.functions.emplace();
    move_to_end(*report_.functions, std::move(*contents.functions));
  }
  for (std::string& message : contents.errors)
    report_.errors.push_back({place.file, place.member_or_null(), std::move(message)});
  for (const std::string& why : contents.skipped)
    report_.skipped.push_back({place.file, place.member_or_null(), why});
  for (const std::string& warning : contents.warnings)
    if (std::string text = formatted("{}: {}", place.file.view(), warning);
        warned_.insert(text).second)
      report_.warnings.push_back(std::move(text));
}

void Collector::replace_results(Step& step, std::string_view error) {
  report_.kernels.resize(step.kernels_before);
  report_.errors.resize(step.errors_before);
  report_.skipped.resize(step.skipped_before);
  report_.errors.push_back({step.node->part.place.file, {}, std::string(error)});
  step.has_answer = true;
}

void Collector::leave(Step& step, Step& parent) {
  const Place& place = step.node->part.place;
  // Which members were read before either happened depends on timing, so none is kept.
  if (step.node->is_file && place.allowance->bytes < 0) replace_results(step, unpacks_too_far);
  // A folder may hold a log, or the output of this very scan.
  const bool matters =
      step.has_answer || place.role == Role::named || is_named_as_binary(place.name());
  if (step.node->stamp &&
      (was_cut(place.file.view()) || (matters && step.node->stamp->was_overwritten())))
    replace_results(step, changed_while_read);
  step.node->children = std::vector<PartNode>();

  const bool should_hold_code =
      is_named_as_finished_code(place.name()) ||
      (step.node->contents.may_be_lto_object && is_named_as_object(place.name()));
  if (!step.has_answer && !step.why_unallocated.empty() && place.role == Role::found &&
      report_.skipped.size() == step.skipped_before && should_hold_code)
    report_.skipped.push_back(
        {place.file, place.member_or_null(), std::string(step.why_unallocated)});
  parent.has_answer |= step.has_answer;
  if (parent.why_unallocated.empty()) parent.why_unallocated = step.why_unallocated;
  if (parent.node == nullptr) leave_input(step);
}

void Collector::leave_input(const Step& step) {
  const Place& place = step.node->part.place;
  if (why_empty_.empty())
    why_empty_ =
        "it holds no AMD GPU kernels; pass a file that was built with --offload-arch=gfxNNN";
  // A glob also names those temporary files that hold no code. They come last.
  const Step& all = path_.front();
  const bool is_excused =
      place.role == Role::found && (all.has_answer || all.next_child < all.children->size());
  if (!step.has_answer && !is_excused) report_.errors.push_back({place.file, {}, why_empty_});
  why_empty_.clear();
}

}  // namespace gfxocc
