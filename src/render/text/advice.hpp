#pragma once

#include <span>

#include "gfxocc/advise.hpp"
#include "render/text/page.hpp"

namespace gfxocc {

/// What its cure could save, as a phrase. It must have a share.
std::string describe_share(const Advice& piece);

/// A sentence for a kernel without advice. It says that nothing was found only if that is earned.
std::string describe_silence(const Kernel& kernel);

/// Each kernel's advice in full, or the families to look at if that would be too long to read.
void write_advice_page(Page& page, std::span<const Kernel> kernels);

}  // namespace gfxocc
