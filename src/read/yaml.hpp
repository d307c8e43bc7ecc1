#pragma once

#include <string>
#include <string_view>

namespace gfxocc {

/// One YAML document as MessagePack, so that one reader serves both spellings of the metadata.
/// Throws InputError.
std::string yaml_as_message_pack(std::string_view yaml);

}  // namespace gfxocc
