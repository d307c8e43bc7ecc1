#include "sweep/triton/rebuild.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SHA256.h>

#include <future>

#include "read/part.hpp"
#include "read/triton/ir.hpp"
#include "support/parallel.hpp"
#include "sweep/build_folder.hpp"

namespace gfxocc::triton {
namespace {

namespace json = llvm::json;

/// The worst build that was seen, with heavy spills, took an eighth of this.
constexpr int usual_build_seconds = 60;

json::Value json_of(const std::variant<int, std::string>& value) {
  if (const int* number = std::get_if<int>(&value)) return *number;
  const std::string& text = std::get<std::string>(value);
  if (text == "True" || text == "False") return text == "True";
  return json::fixUTF8(text);
}

/// What rebuild.py needs of an entry. Throws InputError.
json::Object describe(const EntryBuilds& entry) {
  const TritonBuild& files = *entry.kernel->triton;
  const std::optional<IrFile> ir = ir_file_of(files);
  const std::optional<std::string> metadata = files.file(".json");
  if (!ir || !metadata) fail("its .ttir is not beside it; name the entry's folder in the cache");
  const std::string code =
      files.file(".hsaco").value_or(std::string(entry.kernel->code->elf.view()));

  json::Array builds{json::Object{{"options", json::Object()}}};
  for (const Rebuild& each : entry.rebuilds) {
    json::Object options;
    for (const auto& [name, value] : each.options) options[name] = json_of(value);
    json::Object build{{"options", std::move(options)}};
    if (!each.aligned_arguments.empty())
      build["ir"] = json::fixUTF8(with_aligned_arguments(ir->text, each.aligned_arguments));
    builds.push_back(std::move(build));
  }
  return json::Object{
      {"metadata", json::fixUTF8(*metadata)},
      {"extension", std::string(ir->extension)},
      {"ir", json::fixUTF8(ir->text)},
      {"sha256", llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(code)), true)},
      {"builds", std::move(builds)}};
}

class Rebuilder {
 public:
  Rebuilder(std::span<EntryBuilds> entries, const ScanOptions& options) : options_(options) {
    for (EntryBuilds& entry : entries) {
      try {
        descriptions_.push_back(describe(entry));
        entries_.push_back(&entry);
        builds_ += 1 + entry.rebuilds.size();
      } catch (const InputError& error) {
        entry.refusal = error.what();
      }
    }
  }

  void run(const std::string& python) {
    if (entries_.empty()) return;
    try {
      run_script(python);
    } catch (const InputError& error) {
      for (EntryBuilds* entry : entries_)
        entry->refusal = formatted("{}: {}", python, error.what());
      return;
    }
    parallel_for(entries_.size(), options_.jobs, [&](std::size_t index) { collect(index); });
  }

 private:
  void run_script(const std::string& python) {
    const int seconds = options_.worker.build_seconds.value_or(usual_build_seconds);
    std::string job;
    llvm::raw_string_ostream(job) << json::Value(
        json::Object{{"entries", std::move(descriptions_)},
                     {"seconds", seconds},
                     {"jobs", thread_count(options_.jobs)}});
    // The script times each build. This is for a Python that never gets that far.
    WorkerOptions worker = options_.worker;
    worker.build_seconds =
        static_cast<int>(std::min<std::size_t>((builds_ + 1) * seconds, INT_MAX));
    const Invocation invocation{.words = {python, "-B", "-c", std::string(rebuild_script()),
                                          folder_.input(), folder_.outputs()},
                                .is_confined = true};
    auto running = std::async(std::launch::async, [&] { folder_.run(invocation, job, worker); });
    while (running.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready)
      if (options_.progress) options_.progress(count_finished(), builds_);
    running.get();
  }

  [[nodiscard]] std::size_t count_finished() const {
    std::size_t count = 0;
    std::error_code error;
    for (llvm::sys::fs::directory_iterator file(folder_.outputs(), error), end;
         !error && file != end; file.increment(error))
      count += file->path().ends_with(".done") ? 1 : 0;
    return count;
  }

  [[nodiscard]] std::string cache_of(std::size_t entry, std::size_t build) const {
    return formatted("{}/{}-{}", folder_.outputs(), entry, build);
  }

  [[nodiscard]] std::optional<std::string> failure_of(const std::string& cache) const {
    if (!llvm::sys::fs::exists(cache + ".done"))
      return "nothing was built; --triton needs the Python in which Triton is installed";
    const std::string text(Bytes::map_file(cache + ".done").view());
    return text.empty() ? std::nullopt : std::optional(folder_.without_paths(text, "the build"));
  }

  void collect(std::size_t index) {
    EntryBuilds& entry = *entries_[index];
    entry.refusal = failure_of(cache_of(index, 0));
    if (entry.refusal) return;
    for (const auto [number, each] : llvm::enumerate(entry.rebuilds)) {
      const std::string cache = cache_of(index, number + 1);
      each.failure = failure_of(cache).value_or("");
      if (each.failure.empty()) read_build(cache, *entry.kernel, each);
    }
  }

  /// A build has a launch of its own, so what the user said of the entry's does not apply.
  void read_build(const std::string& cache, const Kernel& original, Rebuild& rebuild) const {
    Report report = scan(
        {{cache}},
        {.targets = options_.targets,
         .llvm = options_.llvm,
         .jobs = 1,
         .pressure = {.search_scratch = true,
                      .memory = rebuild.wants_memory ? MemoryDepth::accesses : MemoryDepth::none},
         .limits = options_.limits,
         .worker = options_.worker});
    if (report.kernels.empty()) {
      rebuild.failure = "Triton's result holds no kernel for this target";
      return;
    }
    rebuild.built = std::move(report.kernels.front());
    rebuild.built->file = original.file;
    rebuild.built->member = original.member;
    rebuild.built->triton = nullptr;  // Its files will be gone.
  }

  const ScanOptions& options_;
  std::vector<EntryBuilds*> entries_;
  json::Array descriptions_;
  std::size_t builds_ = 0;
  BuildFolder folder_;
};

}  // namespace

void rebuild(const std::string& python, std::span<EntryBuilds> entries,
             const ScanOptions& options) {
  Rebuilder(entries, options).run(python);
}

}  // namespace gfxocc::triton
