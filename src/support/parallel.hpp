#pragma once

#include <cstddef>
#include <functional>

namespace gfxocc {

/// `jobs`, or the number of cores if that is 0; fewer if the process may open only few files.
int thread_count(int jobs);

/// Runs `work` once on each of `threads` threads, this one among them, and rethrows what it throws.
void on_threads(int threads, const std::function<void()>& work);

/// Calls `body` for every index below `count`, in no fixed order.
void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& body);

}  // namespace gfxocc
