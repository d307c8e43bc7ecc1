#pragma once

#include <span>

#include "gfxocc/kernel.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// What a cure could save, as a phrase.
std::string describe_share(double share);

/// A sentence for a kernel without advice. It says that nothing was found only if that is earned.
std::string describe_silence(const Kernel& kernel);

/// Each kernel's advice in full, or the families to look at if that would be too long to read.
void write_advice_page(Page& page, std::span<const Kernel> kernels);

}  // namespace gfxocc
