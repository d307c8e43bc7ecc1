// Which files may be quoted. A line table can name any file on the reader's machine, and the file
// that it names may have changed since the build.
#pragma once

#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace gfxocc::machine {

/// Whether it ends as a file of a GPU language, a header, IR or assembly does, in any letter case.
bool has_source_extension(std::string_view path);

/// `checksum` is an MD5, SHA-1 or SHA-256 in hexadecimal. A checkout that differs only in its line
/// ends or its byte order mark has the same lines, and so it matches too.
bool has_checksum(const Bytes& file, std::string_view checksum);

}  // namespace gfxocc::machine
