// A calculated kernel as Python values, named as in `gfxocc calc -f json`. The JSON's own writer
// needs LLVM, and a caller who wants one field should not pay for all of them.
#pragma once

#include <pybind11/pybind11.h>

#include <string_view>

#include "gfxocc/kernel.hpp"

namespace gfxocc::python {

/// None for a key that the JSON does not have.
pybind11::object field_of(const Kernel& kernel, std::string_view key);

pybind11::dict all_fields_of(const Kernel& kernel);

}  // namespace gfxocc::python
