#include "support/confinement.hpp"

#if __has_include(<linux/landlock.h>)
#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "support/process.hpp"

void gfxocc::confine_writes_to(const std::string& folder) {
  const long version =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return;
  // LANDLOCK_ACCESS_FS_REFER, which older headers lack. Without it no file can change its folder.
  const std::uint64_t moving = version >= 2 ? 1U << 13 : 0;
  const std::uint64_t writing =
      moving | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
      LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
      LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_SYM;
  const landlock_ruleset_attr handled{.handled_access_fs = writing};
  const OwnedDescriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)));
  const auto allow = [&](const char* path, std::uint64_t access) {
    const OwnedDescriptor place(open(path, O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{.allowed_access = access, .parent_fd = place.number()};
    syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  };
  allow(folder.c_str(), writing);
  // `--offload-arch=native` opens the GPU's devices.
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/kfd", "/dev/dri", "/dev/dxg"})
    allow(device, LANDLOCK_ACCESS_FS_WRITE_FILE);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_landlock_restrict_self, rules.number(), 0);
}
#else
void gfxocc::confine_writes_to(const std::string& /*folder*/) {}
#endif
