#include "support/parallel.hpp"

#include <llvm/Support/Threading.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace gfxocc {

int thread_count(int jobs) {
  constexpr long descriptors_each = 4;  // An input, a file beside it, and the socket of a worker.
  const long wanted = jobs > 0 ? jobs : llvm::hardware_concurrency().compute_thread_count();
  // One share is left for the standard streams and the output.
  return static_cast<int>(std::clamp(sysconf(_SC_OPEN_MAX) / descriptors_each - 1, 1L, wanted));
}

void on_threads(int threads, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  others.reserve(std::max(threads, 1) - 1);
  while (std::ssize(others) + 1 < threads) {
    try {
      others.push_back(std::async(std::launch::async, work));
    } catch (const std::exception&) {
      break;  // The system grants no more; those that there are do all the work.
    }
  }
  work();
  for (std::future<void>& other : others) other.get();
}

void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& body) {
  if (count == 0) return;
  std::atomic<std::size_t> next = 0;
  on_threads(static_cast<int>(std::min<std::size_t>(count, thread_count(jobs))), [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) body(index);
    } catch (...) {
      next = count;
      throw;
    }
  });
}

}  // namespace gfxocc
