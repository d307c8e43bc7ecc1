// Headers that most files use, parsed once. Every file still includes what it needs.
#pragma once

#include <fmt/core.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include <vector>

// Nearly every file reaches these, and their tables are a quarter of a small file's time.
#include "gfxocc/advice.hpp"
#include "gfxocc/analysis.hpp"
#include "gfxocc/kernel.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/report.hpp"
#include "support/format.hpp"
#include "support/input_error.hpp"
