// What the command line adds to `--format html`.
#pragma once

#include "cli/options.hpp"
#include "render/html/pages.hpp"
#include "support/bytes.hpp"

namespace gfxocc::cli {

/// Throws UsageError in a program without the page. Reads standard input into memory if it is an
/// input, since a page reads its kernels twice; the result must outlive the options.
[[nodiscard]] Bytes prepare_page(Options& options);

/// For kernels that cannot be read again.
html::Origin origin_of(const Options& options);

/// It refers to both arguments; `scan` is what the kernels were read with.
html::Origin origin_of(const Options& options, const ScanOptions& scan);

/// The same for kernels that hold on to their code.
html::Origin origin_of_kept_code(const Options& options, const ScanOptions& scan);

}  // namespace gfxocc::cli
