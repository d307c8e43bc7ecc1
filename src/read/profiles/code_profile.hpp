// What rocprofv3 measured instruction by instruction: a decoded thread trace, as
// stats_ui_output_*.csv or as code.json, or PC samples in code.json.
#pragma once

#include <string>
#include <vector>

#include "gfxocc/cycles.hpp"
#include "support/bytes.hpp"

namespace gfxocc {

struct ProfiledFunction : MeasuredFunction {
  std::string name;  ///< Of its symbol; empty if the profile does not say.
  std::string path;  ///< Of the first file that has it.
  ProfileKind kind = ProfileKind::thread_trace;
};

/// The functions that ran. The figures of one function add up over files and over the code objects
/// that it was loaded from, unless its instructions differ.
class CodeProfile {
 public:
  /// Returns whether anything in it ran. Throws InputError, and then adds nothing.
  bool add_file(std::string_view text, const std::string& path);

  [[nodiscard]] const std::vector<ProfiledFunction>& functions() const { return functions_; }

 private:
  void add(ProfiledFunction function);

  std::vector<ProfiledFunction> functions_;
  std::multimap<std::string, std::size_t> places_;  ///< By name.
};

/// Looks only at the start of the text.
bool is_code_profile(std::string_view text);

}  // namespace gfxocc
