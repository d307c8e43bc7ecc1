#include "read/triton.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VersionTuple.h>
#include <re2/re2.h>

#include <map>

#include "read/triton/program.hpp"
#include "read/triton/tiles.hpp"
#include "support/input_error.hpp"
#include "support/json_input.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

namespace path = llvm::sys::path;

std::string without_extension(llvm::StringRef file) {
  return file.drop_back(path::extension(file).size()).str();
}

bool ends_in(llvm::StringRef file, std::initializer_list<llvm::StringRef> extensions) {
  return llvm::is_contained(extensions, path::extension(file).lower());
}

/// The options that an autotuner varies, leaving out those that have their usual value.
std::string variant_of(const JsonObject& settings) {
  constexpr std::array<std::pair<const char*, int>, 6> usual_values{{{"num_warps", -1},
                                                                     {"num_stages", -1},
                                                                     {"num_ctas", 1},
                                                                     {"waves_per_eu", 0},
                                                                     {"matrix_instr_nonkdim", 0},
                                                                     {"kpack", 1}}};
  std::vector<std::string> terms;
  for (const auto& [key, usual] : usual_values)
    if (const auto value = settings.count(key); value && *value != usual)
      terms.push_back(formatted("{}={}", key, *value));
  return llvm::join(terms, " ");
}

/// Only a label, so a file that cannot be read costs nothing else.
std::string tile_term(const std::string& stem, const FileTree& files) try {
  const Bytes text = as_text(files.open(stem + ".ttir").value_or(Bytes())).value_or(Bytes());
  const std::string shapes = tile_shapes(text.view());
  return shapes.empty() ? "" : " tile=" + shapes;
} catch (const InputError&) {
  return "";
}

class CacheEntry final : public TritonBuild {
 public:
  CacheEntry(const Place& place, const JsonObject& settings, int wave_size)
      : files_(place.tree), stem_(without_extension(place.path)), wave_size_(wave_size) {
    options = {.num_warps = settings.count("num_warps", max_workgroup_size).value_or(0),
               .num_stages = settings.count("num_stages"),
               .waves_per_eu = settings.count("waves_per_eu").value_or(0),
               .matrix_instr_nonkdim = settings.count("matrix_instr_nonkdim").value_or(0),
               .kpack = settings.count("kpack").value_or(1)};
    // It is no count of stages, and what it means depends on the version.
    if (options.num_stages == 0) options.num_stages.reset();
    version = settings.string("triton_version").value_or("");
    if (place.member.empty()) return;
    // An archive cannot be read once its scan has ended.
    for (const char* extension : {".json", files_->has(stem_ + ".ttir") ? ".ttir" : ".ttgir"})
      if (std::optional<std::string> text = read(extension)) held_[extension] = std::move(*text);
    files_ = nullptr;
  }

  [[nodiscard]] std::optional<std::string> file(std::string_view extension) const override {
    if (files_) return read(extension);
    const auto held = held_.find(extension);
    return held != held_.end() ? std::optional(held->second) : std::nullopt;
  }

  [[nodiscard]] std::optional<TritonProgram> program() const override {
    const std::optional<triton::IrFile> ir = triton::ir_file_of(*this);
    return ir ? std::optional(triton::program_of(triton::parse_ir(ir->text))) : std::nullopt;
  }

  [[nodiscard]] std::vector<UnalignedAccess> unaligned_accesses() const override {
    const std::optional<triton::IrFile> ir = triton::ir_file_of(*this);
    if (!ir) return {};
    return triton::unaligned_accesses_of(triton::parse_ir(ir->text),
                                         std::max(options.num_warps * wave_size_, 1));
  }

  /// Forks differ, so the LLVM IR decides where it is at hand.
  [[nodiscard]] bool caps_waves() const override {
    if (const std::optional<std::string> llir = file(".llir")) return has_maximum_of_waves(*llir);
    llvm::VersionTuple release;
    return release.tryParse(llvm::StringRef(version).split('+').first) ||
           release >= llvm::VersionTuple(3, 6);
  }

 private:
  [[nodiscard]] std::optional<std::string> read(std::string_view extension) const try {
    std::optional<Bytes> bytes = files_->open(stem_ + std::string(extension));
    if (bytes && extension != ".hsaco") bytes = as_text(*bytes);
    return bytes ? std::optional(std::string(bytes->view())) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }

  std::shared_ptr<const FileTree> files_;
  std::string stem_;
  std::map<std::string_view, std::string> held_;  ///< By extension.
  int wave_size_;
};

void apply(const JsonObject& settings, const std::string& tile, Kernel& kernel) {
  kernel.language = Language::triton;
  kernel.variant = variant_of(settings) + tile;
  if (const auto waves = settings.count("waves_per_eu"); waves > 0) kernel.min_waves_per_eu = waves;
  kernel.uses_dynamic_lds = true;
  kernel.dynamic_lds_bytes = settings.count("shared");
  // Triton compiles for exactly this size. The code object knows the wave size in every version.
  const int warps = settings.count("num_warps", max_workgroup_size).value_or(0);
  if (warps == 0 || kernel.mode.wave_size == 0) return;
  kernel.offer_workgroup_size(warps * kernel.mode.wave_size, SizeSource::launch);
}

/// Absent if there is no such file, or it is something else, such as the one to which the shell
/// is sending this scan. Throws InputError if it is Triton's and broken.
std::optional<JsonObject> settings_of(const std::string& stem, const FileTree& files) {
  const std::optional<Bytes> file = files.open(stem + ".json");
  if (!file) return std::nullopt;
  const Bytes text = as_text(*file).value_or(Bytes());
  const llvm::StringRef start = text.view().substr(0, 1 << 16);
  const llvm::StringRef name = path::filename(stem);
  const std::string group = stem.substr(0, stem.size() - name.size()) + "__grp__" + name.str();
  const bool is_in_cache =
      files.has(group + ".json") || files.has(stem + ".ttir") || files.has(stem + ".ttgir");
  const bool has_its_keys = start.contains(R"("num_warps":)") || start.contains(R"("shared":)") ||
                            start.starts_with(R"({"hash":)");
  try {
    const JsonObject settings = JsonObject::parse(text.view());
    return settings.has("num_warps") ? std::optional(settings) : std::nullopt;
  } catch (const InputError&) {
    if (is_in_cache || has_its_keys) throw;
    return std::nullopt;
  }
}

}  // namespace

TritonCopies::TritonCopies(const std::vector<std::string>& paths, const FileTree& files)
    : files_(&files) {
  for (const std::string& file : paths)
    if (ends_in(file, {".hsaco"})) stems_.insert(without_extension(file));
}

bool TritonCopies::includes(std::string_view file) const {
  if (stems_.empty() || !ends_in(file, {".amdgcn", ".json", ".llir", ".source", ".ttgir", ".ttir"}))
    return false;
  if (path::filename(file).starts_with("__grp__")) return true;
  const std::string stem = without_extension(file);
  if (!stems_.contains(stem)) return false;
  // Only a JSON file that the user named is ever read, and it may be a saved scan.
  if (!ends_in(file, {".json"}) || files_->is_scanned(std::string(file))) return true;
  try {
    return settings_of(stem, *files_).has_value();
  } catch (const InputError&) {
    return true;  // The code object reports it.
  }
}

bool may_describe_triton_kernel(std::string_view path, std::uint64_t size) {
  constexpr std::uint64_t largest_settings = 16 << 10;
  constexpr std::uint64_t largest_ir = 128 << 10;
  if (ends_in(path, {".ttir", ".ttgir"})) return size <= largest_ir;
  return ends_in(path, {".json"}) && size <= largest_settings &&
         !llvm::sys::path::filename(path).starts_with("__grp__");
}

bool has_maximum_of_waves(std::string_view llir) {
  static const RE2 pair(R"("amdgpu-waves-per-eu"="\d+, \d+")");
  return RE2::PartialMatch(llir, pair);
}

std::optional<Device> triton_device(const Place& place) try {
  if (!place.tree || !ends_in(place.path, {".llir"})) return std::nullopt;
  const std::optional<JsonObject> settings =
      settings_of(without_extension(place.path), *place.tree);
  if (!settings) return std::nullopt;
  std::optional<std::string_view> name = settings->string("arch");
  if (!name) name = settings->object("target").string("arch");
  return name ? std::optional(parse_device(*name)) : std::nullopt;
} catch (const UsageError&) {
  return std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

void apply_triton_settings(const Place& place, Contents& contents) {
  if (!place.tree || contents.kernels.empty()) return;
  if (!ends_in(place.path, {".hsaco", ".amdgcn", ".llir"})) return;
  const std::string stem = without_extension(place.path);
  try {
    if (const std::optional<JsonObject> settings = settings_of(stem, *place.tree)) {
      const std::string tile = tile_term(stem, *place.tree);
      for (Kernel& kernel : contents.kernels) {
        apply(*settings, tile, kernel);
        kernel.triton = std::make_shared<const CacheEntry>(place, *settings, kernel.mode.wave_size);
      }
    }
  } catch (const InputError& error) {
    contents.errors.push_back(
        formatted("its LDS at launch is unknown, because of {}.json beside it: {}; have Triton "
                  "compile it again",
                  path::filename(stem).str(), error.what()));
    for (Kernel& kernel : contents.kernels) kernel.uses_dynamic_lds = true;
  }
}

}  // namespace gfxocc
