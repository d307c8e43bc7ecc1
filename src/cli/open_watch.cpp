#include "cli/open_watch.hpp"

#ifdef __linux__
#include <sys/inotify.h>
#include <unistd.h>
#endif

namespace gfxocc::cli {

#ifdef __linux__
OpenWatch::OpenWatch(const std::string& path) : events_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
  // Equal events in a row are merged, so the closes are there to keep the opens apart.
  inotify_add_watch(events_.number(), path.c_str(), IN_OPEN | IN_CLOSE);
}

int OpenWatch::take_count() const {
  int count = 0;
  // The events of a single file have no name after them.
  for (inotify_event event{}; read(events_.number(), &event, sizeof event) > 0;)
    count += (event.mask & IN_OPEN) != 0 ? 1 : 0;
  return count;
}
#else
OpenWatch::OpenWatch(const std::string& /*path*/) {}
int OpenWatch::take_count() const { return 0; }
#endif

}  // namespace gfxocc::cli
