#include "sweep/known_compilers.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <re2/re2.h>

#include <filesystem>
#include <fstream>

namespace gfxocc {
namespace {

bool is_named(const std::string& program, const RE2& pattern) {
  return RE2::FullMatch(std::string_view(llvm::sys::path::filename(program)), pattern);
}

/// With a triple before it and a version after it, as in `x86_64-linux-gnu-g++-13`.
std::string installed_as(std::string_view names) {
  return R"(((x86_64|aarch64|powerpc64le|riscv64|amdgcn)(-\w+)+-)?()" + std::string(names) +
         R"()(-[\d.]+)?)";
}

bool is_compiler(const std::string& program) {
  static const RE2 names(
      installed_as(R"((amd)?clang(\+\+)?|hipcc(\.bin|\.pl)?|cc|CC|c\+\+|gcc|g\+\+|cray(cc|CC|cxx)|)"
                   R"(mpi(cc|CC|cxx|c\+\+)|icp?x|acpp|syclcc|llc|llvm-mc)"));
  return is_named(program, names) || is_fortran_compiler(program);
}

/// A program that only runs the command after its own options, and writes no file.
struct Prefix {
  RE2 name;
  RE2 option;             ///< A word of its own.
  RE2 option_with_value;  ///< One that takes the next word.
};

const Prefix* prefix_named(const std::string& program) {
  static const std::array<Prefix, 8> prefixes{{
      {"env", R"((?s)\w+=.*|-i|--|-u.+|--unset=.+)", "-u|--unset"},
      {"nice", R"(-n?-?\d+|--adjustment=.+)", "-n"},
      {"ionice", R"(-[cn]\d|-t)", "-[cn]"},
      {"time", "-[pv]", "-f"},
      {"timeout", R"([\d.]+[smhd]?|-[ks].+|--(kill-after=.+|signal=.+|foreground|preserve-status))",
       "-[ks]"},
      {"taskset", R"((0x)?[[:xdigit:]]+)", "-c|--cpu-list"},
      {"stdbuf", "-[ioe].+", "-[ioe]"},
      {"nohup", "--", "--"},
  }};
  const auto* const found = std::ranges::find_if(
      prefixes, [&](const Prefix& each) { return is_named(program, each.name); });
  return found != prefixes.end() ? &*found : nullptr;
}

}  // namespace

std::optional<std::size_t> find_compiler(std::vector<std::string>& words) {
  static const RE2 launcher("s?ccache|buildcache|distcc|icecc");
  static const RE2 assignment(R"((?s)\w+=.*)");
  if (RE2::FullMatch(words[0], assignment)) words.insert(words.begin(), "env");
  const Prefix* prefix = nullptr;
  for (std::size_t at = 0; at < words.size();) {
    if (prefix != nullptr && RE2::FullMatch(words[at], prefix->option)) {
      ++at;
    } else if (prefix != nullptr && RE2::FullMatch(words[at], prefix->option_with_value)) {
      at += 2;
    } else if (is_named(words[at], launcher) && at + 1 < words.size() &&
               !words[at + 1].starts_with('-')) {
      // A cache would fill with variants, and no other machine has the table of attributes.
      words.erase(words.begin() + static_cast<std::ptrdiff_t>(at));
    } else {
      prefix = prefix_named(words[at]);
      if (prefix == nullptr) return is_compiler(words[at]) ? std::optional(at) : std::nullopt;
      ++at;
    }
  }
  return std::nullopt;
}

bool passes_compiler_options(std::span<const std::string> words) {
  static const RE2 target(R"((--offload-arch=|--amdgpu-target=|-mcpu=gfx|--target=amdgcn)\S*)");
  return std::ranges::any_of(words, [](const std::string& word) {
    return RE2::FullMatch(word, target) || (!word.starts_with('-') && is_compiler(word));
  });
}

bool is_fortran_compiler(const std::string& program) {
  static const RE2 names(installed_as("(amd)?flang(-new)?|gfortran|(cray)?ftn|mpif(90|ort)"));
  return is_named(program, names);
}

bool is_users_wrapper(const std::string& program, const std::string& directory) {
  // Older releases of hipcc are written in Perl.
  if (llvm::sys::path::filename(program).starts_with("hipcc")) return false;
  const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(program);
  std::string start(2, '\0');
  if (path) std::ifstream(std::filesystem::path(directory) / *path).read(start.data(), 2);
  return start == "#!";
}

}  // namespace gfxocc
