#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "read/part.hpp"
#include "read/save_temps.hpp"
#include "support/file_changes.hpp"

namespace gfxocc {

/// Each part has its own slot for results, so the order of the work cannot change the report.
struct PartNode {
  PendingPart part;
  Contents contents;
  std::vector<PartNode> children;
  std::vector<KernelPrint> prints;
  std::unique_ptr<FileStamp> stamp;  ///< Of a file on disk, from before it was read.
  std::uint64_t size = 0;
  double work_left = 0;      ///< Its share of the walk, less what has been reported as done.
  bool has_results = false;  ///< Before any were dropped.
  bool is_file = false;
  bool is_finished = false;  ///< Read and written atomically. Its children may still be waiting.
};

/// Moves results into the report in input order, while later parts are still being read, so that
/// they are not held twice. One thread at a time may use it.
class Collector {
 public:
  explicit Collector(std::vector<PartNode>& roots) : path_{{nullptr, &roots}} {}

  /// Goes on up to the first part that is not finished.
  void collect_finished();
  Report take_report() { return std::move(report_); }

 private:
  struct Step {
    PartNode* node;
    std::vector<PartNode>* children;
    std::size_t next_child = 0;
    std::size_t kernels_before = 0;
    std::size_t errors_before = 0;
    std::size_t skipped_before = 0;
    bool has_answer = false;           ///< Kernels or errors, here or below.
    std::string_view why_unallocated;  ///< Set if there is bitcode or SPIR-V, here or below.
  };

  void enter(Step& step);
  void leave(Step& step, Step& parent);
  void replace_results(Step& step, std::string_view error);
  void leave_input(const Step& step);

  std::vector<Step> path_;
  Report report_;
  std::set<std::string> warned_;
  KeptKernels kept_;
  std::string why_empty_;
};

}  // namespace gfxocc
