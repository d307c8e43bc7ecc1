// A profiler's folder holds each dispatch several times: in a file for each pass or for each
// format, and in summaries. So only the files of its best kind are read.
#pragma once

#include <string>
#include <vector>

namespace gfxocc {

/// The files to read for a path that is given to `--trace`: the path itself unless it is a folder.
/// The folders inside one are searched for dispatches only if it has none of its own, and always
/// for thread traces and PC samples.
std::vector<std::string> profiles_at(const std::string& path);

}  // namespace gfxocc
