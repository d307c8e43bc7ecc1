#include "read/walk.hpp"

#include <condition_variable>
#include <mutex>

#include "read/collector.hpp"
#include "read/disk.hpp"
#include "read/formats.hpp"
#include "read/skipped.hpp"
#include "support/input_error.hpp"
#include "support/parallel.hpp"

namespace gfxocc {
namespace {

// Nested archives can hold many members that are each harmless, so a file as a whole may expand
// by the allowed ratio only, or to this size.
constexpr ByteCount harmless_total = ByteCount{1} << 30;

constexpr int most_uncollected = 16;

std::shared_ptr<Allowance> allowance_for(const Bytes& file, const ReadLimits& limits) {
  const double by_ratio =
      std::max(static_cast<double>(file.size()) * limits.ratio, double{harmless_total});
  return std::make_shared<Allowance>(
      static_cast<ByteCount>(std::min(by_ratio, static_cast<double>(limits.unpacked))));
}

class Walker {
 public:
  Walker(std::vector<PartNode>& roots, const Refine& refine, const Progress& progress)
      : refine_(refine), progress_(progress), collector_(roots) {
    push(roots, 1);
  }

  Report run(int jobs) {
    on_threads(thread_count(jobs), [this] {
      try {
        work();
      } catch (...) {
        abandon();
        throw;
      }
    });
    collector_.collect_finished();
    return collector_.take_report();
  }

 private:
  void work() {
    while (PartNode* node = take()) {
      if (node->part.load) open(*node);
      adopt_parts(*node);
      finish(*node);
      collect();
    }
  }

  /// The others would wait for good for the part that this thread has dropped.
  void abandon() {
    const std::scoped_lock lock(mutex_);
    is_abandoned_ = true;
    changed_.notify_all();
  }

  static void adopt_parts(PartNode& node) {
    node.children.reserve(node.contents.parts.size());
    for (PendingPart& part : node.contents.parts) node.children.push_back({std::move(part)});
    node.contents.parts = std::vector<PendingPart>();
  }

  void open(PartNode& node) {
    Place& place = node.part.place;
    Contents& contents = node.contents;
    const ReadLimits& limits = place.options->limits;
    Bytes bytes;
    guarded(contents, [&] {
      if (place.depth > limits.depth)
        fail("it lies more than {} containers deep; if that is intended, raise --max-depth",
             limits.depth);
      if (place.allowance && place.allowance->bytes < 0) return;
      if (!place.allowance && place.tree) node.stamp = std::make_unique<FileStamp>(place.path);
      bytes = node.part.load(place).mapped_apart();
      node.is_file = !place.allowance;
      node.size = bytes.size();
      if (node.is_file) place.allowance = allowance_for(bytes, limits);
      open_part({bytes, place}, contents);
    });
    node.has_results =
        !contents.kernels.empty() ||
        (place.options->functions_suffice && contents.functions && !contents.functions->empty());
    if (place.build_file) guarded(contents, [&] { node.prints = prints_of(contents); });
    if (!contents.kernels.empty() || contents.functions) {
      const auto advance = [&, whole = node.work_left](double share) {
        node.work_left -= share * whole;
        progress_.add(share * whole);
      };
      if (!guarded(contents, [&] { refine_(place, contents, advance); })) contents.kernels.clear();
    }
    // Zeros must not pass for results, and those of a stream cannot be taken back.
    if (was_cut(place.file.view())) contents = {};
    node.part.load = nullptr;
    place.tree = nullptr;
    contents.code = {};
  }

  static bool guarded(Contents& contents, llvm::function_ref<void()> step) {
    try {
      step();
      return true;
    } catch (const Skipped& skipped) {
      contents.skipped.emplace_back(skipped.what());
    } catch (const std::bad_alloc&) {
      contents.errors.emplace_back("there is not enough memory to read it");
    } catch (const std::exception& error) {
      contents.errors.emplace_back(error.what());
    }
    return false;
  }

  // A stack, so that the walk goes deep first and frees an unpacked container before the next.
  // What a part holds is not known until it is opened, so each gets an equal share of the work.
  void push(std::vector<PartNode>& nodes, double work) {
    for (PartNode& node : llvm::reverse(nodes)) {
      node.work_left = work / static_cast<double>(nodes.size());
      waiting_.push_back(&node);
    }
    known_ += nodes.size();
  }

  PartNode* take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !waiting_.empty() || done_ == known_ || is_abandoned_; });
    if (waiting_.empty() || is_abandoned_) return nullptr;
    PartNode* node = waiting_.back();
    waiting_.pop_back();
    return node;
  }

  void finish(PartNode& node) {
    if (node.children.empty()) progress_.add(node.work_left);
    const std::scoped_lock lock(mutex_);
    push(node.children, node.work_left);
    std::atomic_ref(node.is_finished).store(true);
    ++done_;
    changed_.notify_all();
  }

  /// One thread collects while the others read on. It may be held up by a slow reader of the
  /// output; then they wait too, before their results pile up.
  void collect() {
    std::unique_lock turn(collecting_, std::try_to_lock);
    if (!turn && ++uncollected_ <= most_uncollected) return;
    if (!turn) turn.lock();
    uncollected_ = 0;
    collector_.collect_finished();
  }

  const Refine& refine_;
  ProgressSum progress_;
  Collector collector_;
  std::mutex collecting_;
  std::atomic<int> uncollected_ = 0;  ///< Parts that were finished while another thread collected.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<PartNode*> waiting_;
  std::size_t known_ = 0;
  std::size_t done_ = 0;
  bool is_abandoned_ = false;
};

}  // namespace

Report walk(const std::vector<Input>& inputs, const ReadOptions& options, int jobs,
            const Refine& refine, const Progress& progress) {
  std::vector<PartNode> roots;
  for (Root& root : roots_of(inputs, options))
    roots.push_back({std::move(root.part), std::move(root.contents)});
  return Walker(roots, refine, progress).run(jobs);
}

}  // namespace gfxocc
