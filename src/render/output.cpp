#include "render/output.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "support/parallel.hpp"

namespace gfxocc {
namespace {

constexpr std::size_t batch = 256;

}  // namespace

int jobs_for(std::size_t rows, int jobs) { return rows > batch ? jobs : 1; }

void write_each(const Output& output, std::size_t count,
                const std::function<void(std::size_t, Buffer&)>& append) {
  std::atomic<std::size_t> taken = 0;
  std::mutex mutex;
  std::condition_variable turn_changed;
  std::size_t written = 0;
  bool failed = false;

  const auto write_batches = [&] {
    Buffer text;
    for (std::size_t first = 0; (first = taken.fetch_add(batch)) < count;) {
      text.clear();
      for (std::size_t index = first; index < std::min(first + batch, count); ++index)
        append(index, text);
      std::unique_lock lock(mutex);
      turn_changed.wait(lock, [&] { return written == first || failed; });
      if (failed) return;
      output.write(text.str());
      written += batch;
      turn_changed.notify_all();
    }
  };
  on_threads(thread_count(jobs_for(count, output.jobs)), [&] {
    try {
      write_batches();
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failed = true;
      turn_changed.notify_all();
      throw;
    }
  });
}

}  // namespace gfxocc
