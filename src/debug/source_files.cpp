#include "debug/source_files.hpp"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "debug/quotable.hpp"
#include "support/input_error.hpp"
#include "support/text_file.hpp"

namespace gfxocc::machine {
namespace {

namespace path = llvm::sys::path;

// Generated code can have lines of any length.
constexpr std::size_t longest_line = 400;

std::string tidy(const llvm::Twine& name) {
  llvm::SmallString<256> tidied;
  name.toVector(tidied);
  path::remove_dots(tidied);
  return tidied.str().str();
}

/// The user's folders come first: what lies at the recorded path may be another checkout.
std::vector<std::string> places_to_look(llvm::StringRef name, llvm::StringRef recorded,
                                        const std::vector<std::string>& source_dirs) {
  const std::string slashed = path::convert_to_slash(recorded, path::Style::windows);
  std::vector<std::string> places;
  for (const llvm::StringRef dir : source_dirs) {
    if (dir.contains('=') && !llvm::sys::fs::is_directory(dir)) {
      const auto [old_start, new_start] = dir.split('=');
      if (recorded.starts_with(old_start))
        places.push_back((new_start + "/" + slashed.substr(old_start.size())).str());
      continue;
    }
    for (llvm::StringRef rest = slashed; !rest.empty(); rest = rest.split('/').second)
      places.push_back((dir + "/" + rest).str());
  }
  places.push_back(recorded.str());
  places.push_back(name.str());
  return places;
}

/// Also behind its links, one of which may be called `k.hip` and lead to anything.
bool is_named_as_source(const std::string& place) {
  llvm::SmallString<256> real;
  return has_source_extension(place) && !llvm::sys::fs::real_path(place, real) &&
         has_source_extension(real.str());
}

std::optional<Bytes> read_regular_file(const std::string& place) try {
  // A pipe or a device would block.
  if (!llvm::sys::fs::is_regular_file(place)) return std::nullopt;
  return Bytes::map_file(place);
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace

std::uint32_t SourceFiles::add(const SourcePath& source) {
  const bool is_complete = source.folder.empty() ||
                           path::is_absolute(source.name, path::Style::posix) ||
                           path::is_absolute(source.name, path::Style::windows);
  const std::string whole = tidy(is_complete ? source.name : source.folder + "/" + source.name);
  const auto [entry, is_new] = numbers_.try_emplace({whole, source.checksum}, files_.size());
  if (is_new) {
    files_.push_back({source, std::make_shared<SourceFile>(SourceFile{tidy(source.name), whole})});
    numbers_by_names_[files_.back().names.get()] = entry->second;
  }
  return entry->second;
}

std::vector<SourcePath> SourceFiles::paths() const {
  std::vector<SourcePath> paths;
  paths.reserve(files_.size());
  for (const File& file : files_) paths.push_back(file.source);
  return paths;
}

Location SourceFiles::location_of(Position position) const {
  if (!position) return {};
  return {files_.at(position.file).names,
          static_cast<int>(std::min<std::uint32_t>(position.line, INT_MAX))};
}

Position SourceFiles::position_of(const Location& location) const {
  return {numbers_by_names_.at(location.file.get()), static_cast<std::uint32_t>(location.line)};
}

std::string SourceFiles::text_of(Position position) {
  return llvm::StringRef(line_at(position).value_or("")).trim().str();
}

const SourceFiles::File& SourceFiles::loaded(std::uint32_t number) {
  File& file = files_.at(number);
  if (file.contents) return file;
  file.contents.emplace();
  const std::string& checksum = file.source.checksum;
  for (const std::string& place :
       places_to_look(file.names->name, file.names->path, source_dirs_)) {
    if (checksum.empty() && !is_named_as_source(place)) continue;
    const std::optional<Bytes> bytes = read_regular_file(place);
    if (!bytes) continue;
    file.has_changed = !checksum.empty() && !has_checksum(*bytes, checksum);
    if (file.has_changed) continue;
    file.contents = as_text(*bytes).value_or(Bytes());
    file.lines = lines_of(file.contents->view());
    break;
  }
  return file;
}

bool SourceFiles::has_changed(Position position) {
  return position && loaded(position.file).has_changed;
}

bool SourceFiles::is_system_header(Position position) {
  static const RE2 installed(
      R"((?i)^/usr/(local/)?(include|lib)|^/opt/rocm|/include/(hip|c\+\+)/|/amd_detail/|)"
      R"(/lib(64)?/clang/|/(device-libs|ocml|ockl|libclc)/|/triton/language/)",
      RE2::Latin1);
  static const RE2 pragma(R"((?m)^[ \t]*#[ \t]*pragma[ \t]+(clang|GCC)[ \t]+system_header)",
                          RE2::Latin1);
  File& file = files_.at(position.file);
  if (!file.is_system_header)
    file.is_system_header =
        RE2::PartialMatch(path::convert_to_slash(file.names->path, path::Style::windows),
                          installed) ||
        RE2::PartialMatch(loaded(position.file).contents->view(), pragma);
  return *file.is_system_header;
}

std::optional<std::string_view> SourceFiles::line_at(Position position) {
  if (!position) return std::nullopt;
  const File& file = loaded(position.file);
  if (position.line > file.lines.size()) return std::nullopt;
  const llvm::StringRef line = llvm::StringRef(file.lines[position.line - 1]).rtrim();
  return line.take_front(line.size() - line.ltrim().size() + longest_line);
}

}  // namespace gfxocc::machine
