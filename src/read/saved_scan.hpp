// gfxocc's own JSON as an input. Only the facts are read; the answers are worked out again, so
// that options such as --wg apply, and both sides of a comparison follow the same model.
#pragma once

#include "read/part.hpp"

namespace gfxocc {

bool is_json_object(const Part& part);
bool is_saved_scan_file(const std::string& path);
void open_saved_scan(const Part& part, Contents& contents);

}  // namespace gfxocc
