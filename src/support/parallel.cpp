#include "support/parallel.hpp"

#include <llvm/Support/Threading.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace gfxocc {

int thread_count(int jobs) {
  return jobs > 0 ? jobs : static_cast<int>(llvm::hardware_concurrency().compute_thread_count());
}

void on_threads(int threads, const std::function<void()>& work) {
  std::vector<std::future<void>> others;
  for (int started = 1; started < threads; ++started)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& other : others) other.get();
}

void parallel_for(std::size_t count, int jobs, const std::function<void(std::size_t)>& body) {
  std::atomic<std::size_t> next = 0;
  on_threads(static_cast<int>(std::min<std::size_t>(count, thread_count(jobs))), [&] {
    for (std::size_t index = next++; index < count; index = next++) body(index);
  });
}

}  // namespace gfxocc
