#include "sweep/command_line.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>
#include <re2/re2.h>

#include "gfxocc/error.hpp"
#include "sweep/known_compilers.hpp"

namespace gfxocc {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

bool is_like(StringRef word, const RE2& pattern) {
  return RE2::FullMatch(std::string_view(word), pattern);
}

bool has_placeholder(StringRef word) { return word.contains(output_placeholder); }

Words with_response_files(const Words& words, const std::string& directory) {
  llvm::BumpPtrAllocator memory;
  llvm::SmallVector<const char*> all;
  for (const std::string& word : words) all.push_back(word.c_str());
  llvm::SmallString<128> absolute(directory);
  std::ignore = llvm::sys::fs::make_absolute(absolute);
  if (llvm::Error error = llvm::cl::ExpansionContext(memory, llvm::cl::TokenizeGNUCommandLine)
                              .setCurrentDir(absolute)
                              .expandResponseFiles(all))
    fail("cannot read a response file: {}", llvm::toString(std::move(error)));
  return {all.begin(), all.end()};
}

/// The options of clang, gcc and their linkers that write files of their own. Even with
/// `-save-temps=obj`, the linking of GPU code leaves its files in the current folder.
int side_output_length(StringRef word) {
  static const RE2 with_value(
      "-M[FTQJ]|--?(serialize-diagnostics|serialize-diagnostic-file|dependency-file|dependency-dot|"
      "gen-cdb-fragment-path|dumpdir|dumpbase|opt-record-file|stack-usage-file|Map|reproduce)");
  static const RE2 alone(
      "(?s)-MM?D|-M[PGV]|-M[FTQJ].+|--write-(user-)?dependencies|-Wp,-MM?D,.*|"
      "-gsplit-dwarf(=.*)?|-fstack-usage|"
      "--?(save-temps|save-stats|stats-file|dependency-file|Map|reproduce|thinlto-cache-dir)(=.*)?|"
      "-f(time-trace|save-optimization-record|optimization-record-file|optimization-record-passes|"
      "proc-stat-report|crash-diagnostics-dir|module-output|thin-link-bitcode|modules-cache-path)"
      "(=.*)?");
  if (is_like(word, with_value)) return 2;
  return is_like(word, alone) ? 1 : 0;
}

/// Empty if nothing is left of `-Wl,A,B`.
std::string without_side_outputs(StringRef linker_options) {
  std::string kept;
  int left_out = 0;
  for (const StringRef option : llvm::drop_begin(llvm::split(linker_options, ','))) {
    if (left_out == 0) left_out = side_output_length(option);
    if (left_out > 0)
      --left_out;
    else
      kept += ',' + option.str();
  }
  return kept.empty() ? kept : "-Wl" + kept;
}

/// Copies a compiler's command, with `{out}` for its output and without its other files.
class OptionFilter {
 public:
  explicit OptionFilter(const Words& words)
      : rest_(words), is_directed_(std::ranges::any_of(words, has_placeholder)) {
    while (!rest_.empty()) read(take());
  }

  Words kept;

 private:
  std::string take() { return rest_.empty() ? "" : rest_.consume_front(); }

  void read(const std::string& word) {
    static const RE2 forwards("-mllvm|-X(clang|linker|assembler|preprocessor|arch_.*|o.*)");
    static const RE2 joined_output("(?s)--output=.*|-o.+");
    static const RE2 other_o("-(objc|object|offload|openmp|opt-|order_file).*");
    if (word == "-o" || word == "--output") {
      read_output(word, take());
    } else if (!is_directed_ && is_like(word, joined_output) && !is_like(word, other_o)) {
      read_output("-o", word);
    } else if (is_like(word, forwards) && !rest_.empty()) {
      read_forwarded(word, take());
    } else if (word.starts_with("-Wl,")) {
      if (std::string left = without_side_outputs(word); !left.empty()) kept.push_back(left);
    } else if (const int length = has_placeholder(word) ? 0 : side_output_length(word)) {
      if (length == 2) take();
    } else {
      kept.push_back(word);
    }
  }

  void read_output(const std::string& option, const std::string& path) {
    if (has_placeholder(path))
      kept.insert(kept.end(), {option, path});
    else  // If the command has another use for {out}, that takes precedence.
      kept.insert(kept.end(), {option, is_directed_ ? "{out}.other" : "{out}"});
  }

  void read_forwarded(const std::string& forward, const std::string& option) {
    const int length = forward == "-mllvm" ? 0 : side_output_length(option);
    if (length == 0) kept.insert(kept.end(), {forward, option});
    if (length == 2 && take() == forward) take();
  }

  llvm::ArrayRef<std::string> rest_;
  bool is_directed_;
};

/// After a last `--` come only inputs.
void add_options(Words& words, const Words& options) {
  const auto dashes = std::find(words.rbegin(), words.rend(), "--");
  const bool has_only_inputs_after =
      dashes != words.rend() && std::none_of(words.rbegin(), dashes, [](const std::string& word) {
        return word.starts_with('-');
      });
  words.insert(has_only_inputs_after ? dashes.base() - 1 : words.end(), options.begin(),
               options.end());
}

/// Modules are written to `folder`, and are still found where the user's build left them.
void redirect_fortran_modules(Words& words, const std::string& folder) {
  static const RE2 module_folder("^(-J|-module-dir)");
  for (std::string& word : words) RE2::Replace(&word, module_folder, "-I");
  add_options(words, {"-J" + folder});
}

Words compiler_words(const Words& given, const std::string& directory) {
  Words words = OptionFilter(with_response_files(given, directory)).kept;
  if (std::ranges::none_of(words, has_placeholder)) add_options(words, {"-o", "{out}"});
  return words;
}

std::string source_in(const Words& words) {
  static const RE2 source(R"((?i)[^-].*\.(hip|cu|cl|clcpp|c|cc|cpp|cxx|f|f\d\d|py|ll|bc|s))");
  const auto found = std::ranges::find_if(
      words, [](StringRef word) { return is_like(word, source) && !has_placeholder(word); });
  return found != words.end() ? *found : words.front();
}

}  // namespace

Invocation redirected(const UserBuild& build, const std::string& output,
                      const std::string& attribute_table) {
  if (build.command.empty()) throw UsageError("there is no command to run");
  Invocation result{build.command, build.directory};
  Words& words = result.words;
  const std::optional<std::size_t> compiler = find_compiler(words);
  Words added = build.flags;
  if (!build.attributes.empty())
    added.insert(added.end(), {"-mllvm", "-forceattrs-csv-path=" + attribute_table});
  // For a clang that a script runs, or that hipcc gives options from the environment. Parallel
  // builds would otherwise share these files, and read each other's.
  result.compiler_options = "#";
  for (const char* place : {"", "=cwd", "=obj"})
    result.compiler_options += formatted(" x-save-temps{0} x--save-temps{0}", place);
  // At the front of the command, where any -g that follows overrides it. Only clang reads this.
  if (build.wants_lines) result.compiler_options += " ^-gline-tables-only";

  if (compiler) {
    const auto program = words.begin() + static_cast<std::ptrdiff_t>(*compiler);
    Words own = compiler_words({program, words.end()}, build.directory);
    add_options(own, added);
    if (is_fortran_compiler(*program))
      redirect_fortran_modules(own, llvm::sys::path::parent_path(attribute_table).str());
    result.is_confined = !is_users_wrapper(*program, build.directory);
    words.resize(*compiler);
    llvm::append_range(words, own);
  } else if (std::ranges::none_of(words, has_placeholder)) {
    throw UsageError(formatted(
        "gfxocc cannot tell what `{}` writes, since it does not start with a known "
        "compiler; put {} where the command names its output file or folder",
        llvm::join(llvm::ArrayRef(words).take_front(4), " ") + (words.size() > 4 ? " ..." : ""),
        output_placeholder));
  } else {
    if (passes_compiler_options(words)) words = compiler_words(words, build.directory);
    for (const std::string& word : added) result.compiler_options += " +" + word;
  }
  result.source = source_in(words);
  for (std::string& word : words) {
    result.needs_output_folder |= StringRef(word).contains("{out}/");
    word = llvm::join(llvm::to_vector(llvm::split(word, output_placeholder)), output);
  }
  return result;
}

std::vector<std::string> words_of(std::string_view command) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(command, saver, words);
  return {words.begin(), words.end()};
}

}  // namespace gfxocc
