// The settings that are forced on a kernel without an edit, and whether they took effect.
#pragma once

#include <optional>
#include <string>

#include "gfxocc/advise.hpp"
#include "sweep/user_compiler.hpp"

namespace gfxocc {

/// Adds the attributes that give the settings of `change` to the function with that symbol.
void force(std::string_view symbol, const SourceChange& change, UserBuild& build);

/// Whether a kernel differs from itself in a build without settings, and so has received some.
bool shows_settings(const Kernel& built, const Kernel& unchanged);

/// A bound that would show in this kernel's binary, and so tells a kernel that no setting reaches
/// from one that none changes. Absent if the kernel requires a size, which hides any bound.
std::optional<int> control_bound(const Kernel& kernel);

/// The usual causes, for a message.
inline constexpr std::string_view why_settings_get_lost =
    "look for -O0, an object that is not compiled again, or a script that does not run clang";

/// Of a kernel that was built with that setting: why it had no effect, if that shows.
std::optional<std::string> why_waves_are_idle(const Kernel& kernel, int waves);
std::optional<std::string> why_bound_is_idle(const Kernel& kernel, int bound);

}  // namespace gfxocc
