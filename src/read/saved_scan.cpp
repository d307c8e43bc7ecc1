#include "read/saved_scan.hpp"

#include "gfxocc/analysis.hpp"
#include "gfxocc/digest.hpp"
#include "model/kernel_fields.hpp"
#include "model/note_code.hpp"
#include "read/objects/descriptor.hpp"
#include "read/refusals.hpp"
#include "support/input_error.hpp"
#include "support/json_input.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

constexpr std::int64_t most_work = std::int64_t{1} << 62;

/// Most texts repeat those of the kernel before, and are shared with it.
Text shared_text(const JsonObject& json, const char* key, const Text& previous = {}) {
  const std::optional<std::string_view> value = json.string(key);
  if (!value) return {};
  return previous && previous.view() == *value ? previous : Text(*value);
}

template <class Value>
Value value_of(const JsonObject& json, const char* key, const Value& previous) {
  if constexpr (std::same_as<Value, Text>)
    return shared_text(json, key, previous);
  else if constexpr (std::same_as<Value, std::optional<bool>>)
    return json.boolean(key);
  else if constexpr (std::same_as<Value, std::optional<int>>)
    return json.count(key);
  else
    return json.size(key);
}

void read_stored_fields(const JsonObject& json, const Kernel& previous, Kernel& kernel) {
  fields::for_each(fields::kernel, [&]<class Get, class Has>(const fields::Field<Get, Has>& field) {
    if constexpr (fields::IsStored<Get>)
      kernel.*Get::pointer = value_of(json, field.key.data(), previous.*Get::pointer);
  });
}

void read_target(const JsonObject& json, const Kernel& previous, Kernel& kernel) {
  kernel.compiled_for = kernel.target.view() == previous.target.view()
                            ? previous.compiled_for
                            : find_target(kernel.target.view());
  kernel.mode = {.wave_size = json.count("wave_size").value_or(0),
                 .cu_mode = json.boolean("cu_mode").value_or(false),
                 .trap_handler = json.boolean("trap_handler").value_or(true)};
  kernel.dynamic_vgpr_block = json.count("dynamic_vgpr_block", 32).value_or(0);
  if (kernel.compiled_for == nullptr) return;
  kernel.mode.wave_size = real_wave_size(*kernel.compiled_for, kernel.mode.wave_size);
  if (const auto name = json.string("chip"))
    if (const Target* chip = find_target(*name);
        chip != nullptr && runs_on(*kernel.compiled_for, *chip))
      kernel.chip = chip;
  if (const auto name = json.string("product")) kernel.product = find_product(*name);
}

void read_launch(const JsonObject& json, Kernel& kernel) {
  if (const auto most = json.count("max_workgroup_size"); most > 0)
    kernel.declared_workgroup_size = {
        std::clamp(json.count("min_workgroup_size").value_or(1), 1, *most), *most};
  const auto size = json.count("workgroup_size");
  if (size.value_or(0) == 0) return;
  const std::string_view from = json.string("workgroup_size_from").value_or("bound");
  const auto* source = std::ranges::find(size_source_names, from);
  if (source == size_source_names.end())
    fail(R"(in its JSON, "workgroup_size_from" is "{}", which is unknown)", from);
  kernel.offer_workgroup_size(*size, static_cast<SizeSource>(source - size_source_names.begin()));
}

void read_compiler(const JsonObject& json, Kernel& kernel) {
  constexpr int most_blocks = 1 << 20;
  kernel.producer = json.count("llvm");
  kernel.stated = {.waves = json.count("waves"),
                   .min_waves = json.count("min_waves"),
                   .vgpr_blocks = json.count("vgpr_blocks", most_blocks),
                   .sgpr_blocks = json.count("sgpr_blocks", most_blocks),
                   .accum_offset = json.count("accum_offset"),
                   .padded_vgprs = json.count("padded_vgprs"),
                   .padded_sgprs = json.count("padded_sgprs")};
}

void read_saved_notes(const JsonObject& json, Kernel& kernel) {
  for (const JsonObject& note : json.objects("notes")) {
    const std::string_view code = note.string("code").value_or("");
    kernel.uses_dynamic_lds |= code == name_of(NoteCode::dynamic_lds_unknown);
    if (!is_model_note(code))
      kernel.input_notes.push_back(
          {std::string(code), std::string(note.string("text").value_or(""))});
  }
}

/// Codes that only a later version knows are passed over.
std::shared_ptr<const Digest> read_digest(const JsonObject& json) {
  if (!json.has("launch")) return nullptr;
  Digest digest{.launch = static_cast<std::uint32_t>(json.size("launch").value_or(0))};
  for (const bool is_minor : {false, true})
    for (const std::string_view name : json.strings(is_minor ? "minor" : "findings"))
      if (const auto code = advice_code_named(name)) digest.faults.push_back({*code, is_minor});
  for (const std::string_view name : json.strings("unjudged"))
    if (const auto code = advice_code_named(name)) digest.unjudged.push_back(*code);
  std::ranges::sort(digest.faults, {}, &KnownFault::code);

  const JsonObject hot = json.object("hot_code");
  digest.hot.is_loop = hot.boolean("is_loop").value_or(false);
  const auto* unit = std::ranges::find(work_unit_names, hot.string("unit"));
  if (unit != work_unit_names.end())
    digest.hot.unit = static_cast<WorkUnit>(unit - work_unit_names.begin());
  for_each_figure([&](const char* key, auto member) {
    if (hot.has(key)) digest.hot.*member = hot.number(key).value_or(0);
  });
  return std::make_shared<const Digest>(std::move(digest));
}

/// `known` are the rules of the version that wrote the digests.
void mark_newer_rules(std::span<const std::string_view> known, std::span<Kernel> kernels) {
  std::vector<AdviceCode> newer;
  for (const AdviceKind& kind : advice_kinds)
    if (std::ranges::count(known, kind.name) == 0) newer.push_back(*advice_code_named(kind.name));
  for (Kernel& kernel : kernels) {
    if (!kernel.digest || newer.empty()) continue;
    Digest digest = *kernel.digest;
    digest.unjudged.insert(digest.unjudged.end(), newer.begin(), newer.end());
    kernel.digest = std::make_shared<const Digest>(std::move(digest));
  }
}

Language language_named(std::optional<std::string_view> name) {
  for (const Language language :
       {Language::hip, Language::opencl, Language::openmp, Language::triton, Language::assembly})
    if (name == name_of(language)) return language;
  return Language::unknown;
}

Kernel read_kernel(const JsonObject& json, const Kernel& previous) {
  Kernel kernel;
  read_stored_fields(json, previous, kernel);
  read_target(json, previous, kernel);
  if (!kernel.name && !kernel.target) fail("one of its kernels has neither a name nor a target");
  read_launch(json, kernel);
  kernel.launch_is_stored =
      kernel.workgroup_size_from <= SizeSource::launch || kernel.dynamic_lds_bytes;
  read_compiler(json.object("compiler"), kernel);
  read_saved_notes(json, kernel);
  if (const auto digits = json.string("code_hash"))
    if (llvm::StringRef(*digits).getAsInteger(16, kernel.code_hash.emplace()))
      fail(R"(in its JSON, "code_hash" is not a hexadecimal number)");
  kernel.digest = read_digest(json.object("digest"));
  kernel.language = language_named(json.string("language"));
  if (const JsonObject launch = json.object("launch"); launch.has("dispatches"))
    kernel.launch = std::make_shared<const Launch>(
        Launch{*launch.size("dispatches", most_work), launch.number("nanoseconds"),
               launch.number("time_share"), launch.size("grid_workgroups", most_work)});
  if (json.has("set_by")) {
    const JsonObject set_by = json.object("set_by");
    kernel.calls = std::make_shared<const Calls>(
        Calls{std::make_shared<const std::vector<Function>>(), shared_text(set_by, "vgprs"),
              shared_text(set_by, "agprs"), shared_text(set_by, "sgprs")});
  }
  // What `calc` saved has no name, and its padding is only what the compiler would add.
  kernel.is_calculation = !kernel.name;
  if (kernel.is_calculation &&
      json.object("occupancy").object("next").object("needs").count("padding") != 0)
    kernel.stated = {};
  return kernel;
}

/// gfxocc writes each on a line. To grow the list instead would hold its kernels twice.
std::size_t likely_kernels(std::string_view text) {
  constexpr std::size_t shortest_line = 256;
  return std::min(llvm::StringRef(text).count('\n'), text.size() / shortest_line) + 1;
}

Function read_function(const JsonObject& json) {
  Function function{.name = shared_text(json, "name"),
                    .demangled = shared_text(json, "demangled"),
                    .file = shared_text(json, "file"),
                    .member = shared_text(json, "member"),
                    .target = shared_text(json, "target"),
                    .target_features = shared_text(json, "target_features"),
                    .calls_unknown = json.boolean("calls_unknown").value_or(false),
                    .dynamic_stack = json.boolean("dynamic_stack").value_or(false),
                    .recursive = json.boolean("recursive").value_or(false)};
  function.vgprs = json.count("vgprs");
  function.agprs = json.count("agprs");
  function.total_vgprs = json.count("total_vgprs");
  function.sgprs = json.count("sgprs");
  function.scratch_bytes = json.size("scratch_bytes");
  for (const std::string_view callee : json.strings("calls")) function.calls.emplace_back(callee);
  return function;
}

}  // namespace

bool is_json_object(const Part& part) {
  llvm::StringRef text = llvm::StringRef(part.bytes.view()).ltrim();
  return text.consume_front("{") && text.ltrim().starts_with("\"");
}

JsonFile json_file_at(const std::string& path) try {
  bool has_kernels = false;
  const JsonObject json =
      JsonObject::parse(as_text(Bytes::map_file(path)).value_or(Bytes()).view(), "kernels",
                        [&](const JsonObject&) { has_kernels = true; });
  if (!json.has("schema"))
    return json.has("num_warps") ? JsonFile::triton_settings : JsonFile::other;
  const bool is_empty = json.number("schema") == json_schema && json.has("kernels") &&
                        json.objects("kernels").empty() && !has_kernels;
  return is_empty ? JsonFile::empty_scan : JsonFile::saved_scan;
} catch (const InputError&) {
  return JsonFile::other;
}

void open_saved_scan(const Part& part, Contents& contents) {
  // A baseline often lies in the folder that it describes, and would count each kernel twice.
  if (part.place.role != Role::named) return;
  std::vector<Kernel> kernels;
  const Kernel none;
  std::exception_ptr fault;  // It counts only once the file has proved to be a scan of this schema.
  const JsonObject json =
      JsonObject::parse(part.bytes.view(), "kernels", [&](const JsonObject& item) {
        if (kernels.capacity() == 0) kernels.reserve(likely_kernels(part.bytes.view()));
        try {
          if (!fault) kernels.push_back(read_kernel(item, kernels.empty() ? none : kernels.back()));
        } catch (const InputError&) {
          fault = std::current_exception();
        }
      });
  if (!json.has("schema")) {
    contents.why_empty = json.has("num_warps") ? refusals::triton_settings : refusals::other_json;
    return;
  }
  if (const auto schema = json.count("schema"); schema != json_schema)
    fail("it was saved in schema {}, and this version reads schema {}; update gfxocc", *schema,
         json_schema);

  if (fault) std::rethrow_exception(fault);
  std::ignore = json.objects("kernels");  // Refuses anything but a list.
  mark_newer_rules(json.strings("rules"), kernels);
  contents.kernels = std::move(kernels);
  if (json.has("functions")) contents.functions.emplace();
  for (const JsonObject& item : json.objects("functions"))
    contents.functions->push_back(read_function(item));
  // What the scan could not read is missing from it, and must not pass for complete.
  for (const JsonObject& error : json.objects("errors")) {
    contents.errors.push_back(
        formatted("the saved scan is incomplete, since it could not read {} ({})",
                  error.string("file").value_or("an input"), error.string("message").value_or("")));
  }
  for (const JsonObject& skipped : json.objects("skipped"))
    contents.skipped.push_back(formatted(
        "the saved scan may be incomplete, since it skipped {} ({})",
        skipped.string("file").value_or("an input"), skipped.string("message").value_or("")));
  contents.why_empty = "the saved scan holds no kernels";
}

}  // namespace gfxocc
