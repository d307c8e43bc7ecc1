// The compiler's `-Rpass-analysis=kernel-resource-usage` remarks, as a build log or as YAML.
#pragma once

#include <string>
#include <vector>

#include "read/logs/limit_errors.hpp"
#include "read/part.hpp"

namespace gfxocc {

/// In the order in which the compiler prints them.
enum class RemarkField {
  name,
  sgprs,
  vgprs,
  agprs,
  scratch,
  dynamic_stack,
  occupancy,
  sgpr_spills,
  vgpr_spills,
  lds
};

struct Remark {
  std::string source;  ///< What the remarks of one kernel have in common, such as their location.
  RemarkField field;
  std::string value;
};

struct Remarks {
  std::vector<Remark> lines;
  std::vector<std::string> targets;  ///< Those that the log hints at.
  std::optional<int> producer;
  std::vector<LimitError> limit_errors;
};

bool is_remark_log(const Part& part);
/// Also reads the errors of kernels that are over a limit, with remarks or without.
void open_remark_log(const Part& part, Contents& contents);

bool is_remark_yaml(const Part& part);
void open_remark_yaml(const Part& part, Contents& contents);

/// Groups remarks into kernels, and drops with a warning those that a parallel build garbled.
void add_kernels(const Remarks& remarks, const Place& place, Contents& contents);

}  // namespace gfxocc
