#include "read/walk.hpp"

#include <condition_variable>
#include <mutex>

#include "read/disk.hpp"
#include "read/formats.hpp"
#include "support/input_error.hpp"
#include "support/parallel.hpp"

namespace gfxocc {
namespace {

// Nested archives can hold many members that are each harmless, so a file as a whole may expand
// by the allowed ratio only, or to this size.
constexpr ByteCount harmless_total = ByteCount{1} << 30;

// Mapped pages count as the process's memory until they are given back.
constexpr std::uint64_t release_interval = 64 << 20;

/// Each part has its own slot for results, so the order of the work cannot change the report.
struct Node {
  PendingPart part;
  Contents contents;
  bool has_results = false;  ///< Before any were dropped.
  bool is_file = false;
  std::vector<Node> children;
};

std::shared_ptr<Allowance> allowance_for(const Bytes& file, const ReadLimits& limits) {
  const double by_ratio =
      std::max(static_cast<double>(file.size()) * limits.ratio, double{harmless_total});
  return std::make_shared<Allowance>(
      static_cast<ByteCount>(std::min(by_ratio, static_cast<double>(limits.unpacked))));
}

class Walker {
 public:
  Walker(const Refine& refine, const Progress& progress) : refine_(refine), progress_(progress) {}

  void run(std::vector<Node>& roots, int jobs) {
    push(roots);
    on_threads(thread_count(jobs), [this] {
      while (Node* node = take()) {
        if (node->part.load) open(*node);
        adopt_parts(*node);
        finish(*node);
      }
    });
  }

 private:
  static void adopt_parts(Node& node) {
    node.children.reserve(node.contents.parts.size());
    for (PendingPart& part : node.contents.parts) node.children.push_back({std::move(part)});
    node.contents.parts = {};
  }

  void open(Node& node) {
    Place& place = node.part.place;
    Contents& contents = node.contents;
    const ReadLimits& limits = place.options->limits;
    Bytes bytes;
    guarded(contents, [&] {
      if (place.depth > limits.depth)
        fail("it lies more than {} containers deep; if that is intended, raise --max-depth",
             limits.depth);
      if (place.allowance && place.allowance->bytes < 0) return;
      bytes = node.part.load(place);
      node.is_file = !place.allowance;
      if (node.is_file) place.allowance = allowance_for(bytes, limits);
      open_part({bytes, place}, contents);
    });
    node.has_results =
        !contents.kernels.empty() ||
        (place.options->functions_suffice && contents.functions && !contents.functions->empty());
    if (!contents.kernels.empty() || contents.functions) {
      if (!guarded(contents, [&] { refine_(place, contents); })) contents.kernels.clear();
      if ((touched_ += bytes.size()) > release_interval) {
        touched_ = 0;
        bytes.release_pages();
      }
    }
    node.part.load = nullptr;
    place.neighbours = nullptr;
    contents.code = {};
  }

  static bool guarded(Contents& contents, llvm::function_ref<void()> step) {
    try {
      step();
      return true;
    } catch (const std::bad_alloc&) {
      contents.errors.emplace_back("there is not enough memory to read it");
    } catch (const std::exception& error) {
      contents.errors.emplace_back(error.what());
    }
    return false;
  }

  // A stack, so that the walk goes deep first and frees an unpacked container before the next.
  void push(std::vector<Node>& nodes) {
    for (Node& node : llvm::reverse(nodes)) waiting_.push_back(&node);
    known_ += nodes.size();
  }

  Node* take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !waiting_.empty() || done_ == known_; });
    if (waiting_.empty()) return nullptr;
    Node* node = waiting_.back();
    waiting_.pop_back();
    return node;
  }

  void finish(Node& node) {
    const std::scoped_lock lock(mutex_);
    push(node.children);
    ++done_;
    if (progress_) progress_(done_, known_);
    changed_.notify_all();
  }

  const Refine& refine_;
  const Progress& progress_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Node*> waiting_;
  std::size_t known_ = 0;
  std::size_t done_ = 0;
  std::atomic<std::uint64_t> touched_ = 0;
};

std::size_t count_kernels(const Node& node) {
  std::size_t count = node.contents.kernels.size();
  for (const Node& child : node.children) count += count_kernels(child);
  return count;
}

template <class Item>
void move_to_end(std::vector<Item>& all, std::vector<Item> more) {
  all.insert(all.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// What one input gave besides its kernels.
struct Outcome {
  bool has_kernels_or_errors = false;
  std::string why_empty;
};

void collect(Node& node, Report& report, Outcome& outcome) {
  const Place& place = node.part.place;
  Contents& contents = node.contents;
  // Which members were read before the allowance ran out depends on timing, so none is kept.
  if (node.is_file && place.allowance->bytes < 0) {
    contents.errors = {
        "its members together unpack to more than the limits allow, like a "
        "decompression bomb; if that is intended, raise --max-unpacked or --max-ratio"};
    node.children.clear();
  }
  outcome.has_kernels_or_errors |= node.has_results || !contents.errors.empty();
  if (outcome.why_empty.empty() && !contents.why_empty.empty())
    outcome.why_empty =
        place.role == Role::found && node.is_file
            ? formatted("no GPU kernels found; {}: {}", place.file.view(), contents.why_empty)
            : contents.why_empty;

  move_to_end(report.kernels, std::move(contents.kernels));
  if (contents.functions) {
    if (!report.functions) report.functions.emplace();
    move_to_end(*report.functions, std::move(*contents.functions));
  }
  for (std::string& message : contents.errors)
    report.errors.push_back({place.file, place.member_or_null(), std::move(message)});
  for (const std::string& warning : contents.warnings)
    report.warnings.push_back(formatted("{}: {}", place.file.view(), warning));
  for (Node& child : node.children) collect(child, report, outcome);
}

}  // namespace

Report walk(const std::vector<Input>& inputs, const ReadOptions& options, int jobs,
            const Refine& refine, const Progress& progress) {
  std::vector<Node> roots;
  for (Root& root : roots_of(inputs, options))
    roots.push_back({std::move(root.part), std::move(root.contents)});
  Walker(refine, progress).run(roots, jobs);

  Report report;
  std::size_t kernels = 0;
  for (const Node& root : roots) kernels += count_kernels(root);
  report.kernels.reserve(kernels);
  for (Node& root : roots) {
    Outcome outcome;
    collect(root, report, outcome);
    if (outcome.has_kernels_or_errors) continue;
    if (outcome.why_empty.empty())
      outcome.why_empty =
          "it holds no AMD GPU kernels; pass a file that was built with --offload-arch=gfxNNN";
    report.errors.push_back({root.part.place.file, {}, outcome.why_empty});
  }
  return report;
}

}  // namespace gfxocc
