#include "gfxocc/config.hpp"

#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include <filesystem>

#include "gfxocc/advise.hpp"
#include "gfxocc/product.hpp"
#include "support/bounds.hpp"
#include "support/input_error.hpp"
#include "support/numbers.hpp"
#include "support/regex_set.hpp"
#include "support/text_file.hpp"
#include "support/toml.hpp"

namespace gfxocc {
namespace {

using Node = const toml::node&;

std::string text(Node node) {
  if (!node.is_string()) throw UsageError("it must be a string in quotes");
  return node.as_string()->get();
}

ByteCount count(Node node, ByteCount least = 0, ByteCount most = INT32_MAX) {
  const std::optional<ByteCount> value = node.is_number() ? node.value<ByteCount>() : std::nullopt;
  if (!value || *value < least || *value > most)
    throw UsageError(formatted("it must be a whole number from {} to {}", least, most));
  return *value;
}

ByteCount size(Node node) {
  if (!node.is_string()) return count(node);
  const std::optional<ByteCount> value = parse_size(text(node));
  if (!value || *value > INT32_MAX) throw UsageError(R"(it must be a size such as 32768 or "32k")");
  return *value;
}

double waves(Node node) {
  const double value = node.is_number() ? node.value_or(-1.0) : -1;
  if (value >= 0) return value;
  throw UsageError("it must be a number of waves per SIMD, such as 4 or 1.5");
}

bool truth(Node node) {
  if (!node.is_boolean()) throw UsageError("it must be true or false");
  return node.as_boolean()->get();
}

/// A list of names, or one text with commas between them as on the command line.
std::vector<std::string> name_list(Node node) {
  std::vector<std::string> names;
  if (const toml::array* list = node.as_array()) {
    for (Node item : *list) llvm::append_range(names, name_list(item));
    return names;
  }
  const std::string all = text(node);
  for (const llvm::StringRef name : llvm::split(all, ',')) names.push_back(name.trim().lower());
  return names;
}

void read_forbidden(Node node, ConfigEntry& entry) {
  entry.forbidden_advice = name_list(node);
  for (const std::string& name : entry.forbidden_advice)
    if (name != "all" && !advice_code_named(name))
      throw UsageError(formatted("'{}' is not `all`, or a code of advice such as {}", name,
                                 name_of(AdviceCode::lds_conflict)));
}

void read_ignored(Node node, ConfigEntry& entry) {
  for (const std::string& name : name_list(node)) {
    const auto* metric =
        llvm::find_if(all_metrics, [&](Metric each) { return name == name_of(each); });
    if (metric != all_metrics.end())
      entry.ignored.add(*metric);
    else if (advice_code_named(name))
      entry.ignored_advice.push_back(name);
    else
      throw UsageError(formatted(
          "'{}' is not one of {}, or a code of advice such as {}", name,
          llvm::join(llvm::map_range(all_metrics,
                                     [](Metric each) { return llvm::StringRef(name_of(each)); }),
                     ", "),
          name_of(AdviceCode::next_level)));
  }
}

void read_workgroup(Node node, ConfigEntry& entry) {
  if (node.is_string()) entry.shape = parse_shape(text(node), largest_workgroup_size);
  if (node.is_string() && !entry.shape)
    throw UsageError(R"(it must be a whole number, or a shape such as "32x8")");
  entry.workgroup_size =
      entry.shape ? entry.shape->size() : static_cast<int>(count(node, 1, largest_workgroup_size));
}

void read_arguments(Node node, ConfigEntry& entry) {
  constexpr auto expected = "it must give whole numbers by name or position, as in { ld = 4096 }";
  if (!node.is_table()) throw UsageError(expected);
  for (const auto& [name, value] : *node.as_table()) {
    if (!value.is_integer()) throw UsageError(expected);
    entry.arguments.push_back({std::string(name.str()), value.as_integer()->get()});
  }
}

struct Key {
  llvm::StringLiteral name;
  void (*read)(Node, ConfigEntry&);
};

// clang-format off
constexpr auto keys = std::to_array<Key>({
    {"match",            [](Node n, ConfigEntry& e) { RegexSet::check(e.match = text(n)); }},
    {"target",           [](Node n, ConfigEntry& e) { parse_device(e.target = text(n)); }},
    {"workgroup_size",   read_workgroup},
    {"dynamic_lds",      [](Node n, ConfigEntry& e) { e.dynamic_lds_bytes = size(n); }},
    {"args",             read_arguments},
    {"min_waves",        [](Node n, ConfigEntry& e) { e.budgets.min_waves = waves(n); }},
    {"max_vgprs",        [](Node n, ConfigEntry& e) { e.budgets.max_vgprs = count(n); }},
    {"max_sgprs",        [](Node n, ConfigEntry& e) { e.budgets.max_sgprs = count(n); }},
    {"max_lds",          [](Node n, ConfigEntry& e) { e.budgets.max_lds = size(n); }},
    {"max_scratch",      [](Node n, ConfigEntry& e) { e.budgets.max_scratch = size(n); }},
    {"max_spills",       [](Node n, ConfigEntry& e) { e.budgets.max_spills = count(n); }},
    {"max_vgpr_spills",  [](Node n, ConfigEntry& e) { e.budgets.max_vgpr_spills = count(n); }},
    {"max_loop_spills",  [](Node n, ConfigEntry& e) { e.budgets.max_loop_spills = count(n); }},
    {"max_lds_ways",     [](Node n, ConfigEntry& e) { e.budgets.max_lds_ways = count(n, 1); }},
    {"allow_regression", [](Node n, ConfigEntry& e) { e.allow_regression = truth(n); }},
    {"ignore",           read_ignored},
    {"forbid",           read_forbidden},
    {"reason",           [](Node n, ConfigEntry& e) { e.reason = text(n); }},
});
// clang-format on

[[noreturn]] void reject(const std::string& path, const toml::source_region& where,
                         std::string_view problem) {
  throw UsageError(formatted("{}:{}: {}", path, where.begin.line, problem));
}

std::string unknown_key(llvm::StringRef name) {
  const Key& nearest = *std::ranges::min_element(
      keys, {}, [&](const Key& key) { return name.edit_distance_insensitive(key.name); });
  if (name.edit_distance_insensitive(nearest.name) <= 3)
    return formatted("unknown key '{}'; did you mean '{}'?", name.str(), nearest.name.str());
  return formatted(
      "unknown key '{}'; the keys are {}", name.str(),
      llvm::join(llvm::map_range(keys, [](const Key& key) { return key.name; }), ", "));
}

ConfigEntry read_entry(const std::string& path, const toml::table& table) {
  ConfigEntry entry{.line = static_cast<int>(table.source().begin.line)};
  for (const auto& [name, value] : table) {
    const auto* key = std::ranges::find(keys, llvm::StringRef(name.str()), &Key::name);
    if (key == keys.end()) reject(path, name.source(), unknown_key(name.str()));
    try {
      key->read(value, entry);
    } catch (const UsageError& error) {
      reject(path, value.source(), formatted("{}: {}", name.str(), error.what()));
    }
  }
  if (entry.allow_regression == true && entry.reason.empty())
    reject(path, table.source(), R"(allow_regression needs a reason = "..." beside it)");
  return entry;
}

toml::table parse_file(const std::string& path) {
  try {
    const std::optional<Bytes> text = as_text(Bytes::map_file(path));
    if (!text) fail("it is not a text file");
    // toml++ bounds the nesting of values, but recurses on the parts of a key without end.
    static const RE2 deep_key(R"((?:(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*\.[ \t]*){32})");
    if (RE2::PartialMatch(text->view(), deep_key)) fail("a key in it has more than 32 parts");
    return toml::parse(text->view());
  } catch (const InputError& error) {
    throw UsageError(formatted("{}: {}", path, error.what()));
  } catch (const toml::parse_error& error) {
    reject(path, error.source(), error.description());
  }
}

}  // namespace

Config load_config(const std::string& path) {
  Config config{.path = path};
  for (const toml::table document = parse_file(path); const auto& [name, value] : document) {
    const toml::array* tables = value.as_array();
    if (name != "kernel")
      reject(path, name.source(),
             formatted("unknown key '{}'; every setting goes under a [[kernel]] line", name.str()));
    if (tables == nullptr || (!tables->empty() && !tables->is_array_of_tables()))
      reject(path, name.source(), "write [[kernel]], in double brackets");
    for (const toml::node& table : *tables)
      config.entries.push_back(read_entry(path, *table.as_table()));
  }
  return config;
}

std::optional<std::string> find_config(const std::string& folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::path at = fs::weakly_canonical(fs::absolute(folder, error), error); !error;
       at = at.parent_path()) {
    std::error_code missing;
    if (fs::is_regular_file(at / "gfxocc.toml", missing))
      return fs::proximate(at / "gfxocc.toml", missing).generic_string();
    if (at == at.parent_path()) break;
  }
  return std::nullopt;
}

}  // namespace gfxocc
