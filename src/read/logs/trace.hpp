// The CSV files of rocprof v1, v2 and v3, and rocpd databases. Their launch sizes are exact; their
// register counts are rounded or wrong, and are not read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "read/part.hpp"

namespace gfxocc {

/// All dispatches of one kernel with one workgroup size and LDS size on one kind of GPU.
struct TracedLaunch {
  std::string name;  ///< As the profiler wrote it, without `.kd`.
  const Target* chip = nullptr;
  const Product* product = nullptr;
  int workgroup_size = 0;
  std::optional<ByteCount> lds_bytes;  ///< Static plus dynamic, where the profile includes both.
  bool lds_is_rounded = false;
  Launch totals;
  std::optional<Shape> shape{};  ///< If the profile gives it, and all the dispatches agree.
};

struct Trace {
  std::vector<TracedLaunch> launches;  ///< In the order of their first dispatch.
  std::vector<std::string> warnings;
};

/// The profiler rounds LDS up to this.
inline constexpr int traced_lds_granule = 512;

/// Throws InputError.
Trace read_trace(const Bytes& file, const std::string& path);
/// The same for the database that rocprofv3 writes by default.
Trace read_rocpd(const Bytes& file, const std::string& path);

bool is_trace(const Part& part);

}  // namespace gfxocc
