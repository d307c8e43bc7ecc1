// What ties a kernel's instructions to each other and to its source, for a reader who walks them.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gfxocc/kernel.hpp"
#include "gfxocc/pressure.hpp"

namespace gfxocc {

/// Consecutive lines of a file, with their indentation.
struct SourceExcerpt {
  Location first;
  std::vector<std::string> lines;
};

struct InlinedCall {
  std::optional<int> parent;  ///< The call that it lies in, as an index into the same list.
  std::string function;
  Location location;
};

/// A function that is not inlined, and so is no part of the listing.
struct CalledFunction {
  std::string name;
  AddressRange addresses;
  SpillCounts spills;
  /// The kernel's calls that lead to it, also through other functions, as indices into
  /// `Pressure::instructions`.
  std::set<std::size_t> called_from{};
};

/// Sets of registers are written as in `InstructionPressure::live_before`. Other instructions are
/// indices into `Pressure::instructions`.
struct InstructionLinks {
  std::optional<int> call;  ///< The innermost of `CrossReference::calls`.
  std::optional<int> loop;  ///< The innermost of `Loops::own()`.
  std::string reads;
  std::string writes;
  bool keeps_old_value = false;  ///< Its writes may leave some of what the registers held.
  /// Those that are live before it or before the one above it, but not before both.
  std::string live_changes;
  std::optional<std::size_t> target;                   ///< Of a jump.
  std::optional<std::vector<std::size_t>> successors;  ///< Only at the end of a block.
};

struct CrossReference {
  std::vector<SourceExcerpt>
      source;  ///< Of the kernel and its inlined calls, in order in each file.
  std::set<std::string>
      changed_files;  ///< Those that are not quoted, having changed since the build.
  std::vector<InlinedCall> calls;
  std::vector<CalledFunction> callees;
  std::vector<InstructionLinks> links;  ///< By instruction; empty for MIR.
};

namespace machine {

class KernelCode;
class SourceFiles;

/// The pressure must be kept at the depth `instructions`.
CrossReference cross_reference_of(KernelCode& code);

/// For code that is known only by its instructions' lines.
CrossReference cross_reference_of_mir(SourceFiles& files, const Kernel& kernel);

}  // namespace machine
}  // namespace gfxocc
