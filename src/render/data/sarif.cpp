#include "render/data/sarif.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <filesystem>
#include <map>
#include <set>

#include "compare/identity.hpp"
#include "compare/review.hpp"
#include "compare/rules.hpp"
#include "gfxocc/assessment.hpp"
#include "gfxocc/names.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/scan.hpp"
#include "render/data/json_values.hpp"
#include "render/escape.hpp"
#include "render/rules/explanation.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using llvm::json::Array;
using llvm::json::Object;

// GitHub refuses a run with more.
constexpr std::size_t most_results = 25000;

/// Relative to the current folder where it lies below that, which is how code hosts find it.
std::string uri_of(std::string_view file) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path whole = fs::absolute(file, error).lexically_normal();
  const fs::path relative = whole.lexically_relative(fs::current_path(error));
  const bool is_below = !relative.empty() && *relative.begin() != "..";
  std::string uri = is_below ? "" : "file://";
  const std::string path = (is_below ? relative : whole).generic_string();
  for (const char letter : path)
    uri += llvm::isAlnum(letter) || llvm::StringRef("/-._~").contains(letter)
               ? std::string(1, letter)
               : formatted("%{:02X}", static_cast<unsigned char>(letter));
  return uri;
}

/// In SARIF's plain text, brackets make links and braces are placeholders.
Object message(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '[' || letter == ']') escaped += '\\';
    escaped.append(letter == '{' || letter == '}' ? 2 : 1, letter);
  }
  return Object{{"text", escaped}};
}

/// A finding of the gate, or a piece of advice.
struct Result {
  const Kernel* kernel;
  std::string_view rule;
  std::string message;
  Location source;
  bool is_minor = false;
};

Object location_of(const Result& result) {
  const Kernel& kernel = *result.kernel;
  const Location& source = result.source;
  Object physical{{"artifactLocation",
                   Object{{"uri", uri_of(source.file ? source.file->path : kernel.file.view())}}}};
  if (source.line > 0) physical["region"] = Object{{"startLine", source.line}};
  return Object{
      {"physicalLocation", std::move(physical)},
      {"logicalLocations", Array{Object{{"fullyQualifiedName", json_text(kernel.demangled.view())},
                                        {"kind", "function"}}}}};
}

/// The same for a finding whatever its numbers, lines and paths, so that an alert stays one alert.
std::uint64_t identity_of(const Result& result) {
  const Kernel& kernel = *result.kernel;
  return llvm::xxh3_64bits(formatted("{}\n{}\n{}\n{}", result.rule,
                                     stable_name_without_line(kernel), full_target(kernel),
                                     stable_variant(kernel)));
}

Object description_of(const Rule& rule, Object help, const char* level) {
  return Object{{"id", llvm::StringRef(rule.name)},
                {"shortDescription", message(rule.summary)},
                {"fullDescription", message(formatted("{}. {}", rule.summary, rule.help))},
                {"help", std::move(help)},
                {"defaultConfiguration", Object{{"level", level}}}};
}

/// The rule's page. It is help and no message, so its brackets and braces are only text.
Object description_of(AdviceCode code) {
  const auto& [name, summary] = advice_kinds.at(static_cast<std::size_t>(code));
  const std::string pointer = formatted("`gfxocc advise --explain {}` says more.", name);
  return description_of({name, summary, pointer},
                        Object{{"text", rule_text(code, Format::table)},
                               {"markdown", rule_text(code, Format::markdown)}},
                        "warning");
}

void write_results(Json& json, std::span<const Result> results, const char* level,
                   llvm::function_ref<void()> after_each) {
  std::map<std::uint64_t, int> seen;
  for (const Result& result : results) {
    const Kernel& kernel = *result.kernel;
    json.object([&] {
      json.attribute("level", result.is_minor ? "note" : level);
      json.attributeArray("locations", [&] { json.value(location_of(result)); });
      json.attribute("message", message(formatted("{} on {}: {}", display_name(kernel),
                                                  full_target(kernel), result.message)));
      json.attributeObject("partialFingerprints", [&] {
        const std::uint64_t identity = identity_of(result);
        const std::string fingerprint = formatted("{:016x}:{}", identity, ++seen[identity]);
        json.attribute("gfxoccFinding/v1", fingerprint);
        // GitHub's upload hashes the source at a result's line for this key, and warns if it finds
        // another value there. It leaves alone a result without a line.
        if (result.source.line <= 0) json.attribute("primaryLocationLineHash", fingerprint);
      });
      json.attribute("ruleId", llvm::StringRef(result.rule));
    });
    after_each();
  }
}

/// `kept` are the gravest of `count`.
void write_log(const Output& output, std::span<const Result> kept, std::size_t count, Array rules,
               const char* level, std::span<const Error> errors) {
  Array notifications;
  if (count > kept.size())
    notifications.push_back(Object{
        {"level", "warning"},
        {"message", message(formatted("Only the gravest {} of {} are here; JSON and CSV have all.",
                                      kept.size(), counted(count, "finding")))}});
  for (const Error& error : errors)
    notifications.push_back(
        Object{{"level", "error"},
               {"message",
                message(formatted("{}: {}", full_path(error.file, error.member), error.message))}});

  // As a tree of LLVM's values, a result takes many times the room of its text.
  constexpr std::size_t piece = 1 << 16;
  Buffer text;
  llvm::raw_svector_ostream stream(text);
  const auto flush = [&] {
    Buffer safe;
    append_printable_json(text.str(), safe);
    output.write(safe.str());
    text.clear();
  };
  const auto pass_on = [&] {
    if (text.size() >= piece) flush();
  };
  Json json(stream, /*IndentSize=*/2);
  const auto write_run = [&] {
    json.attribute("invocations",
                   Array{Object{{"executionSuccessful", errors.empty()},
                                {"toolExecutionNotifications", std::move(notifications)}}});
    json.attributeArray("results", [&] { write_results(json, kept, level, pass_on); });
    json.attribute("tool", Object{{"driver", Object{{"name", "gfxocc"},
                                                    {"version", std::string(version())},
                                                    {"rules", std::move(rules)}}}});
  };
  json.object([&] {
    json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.attributeArray("runs", [&] { json.object(write_run); });
    json.attribute("version", "2.1.0");
  });
  text += '\n';
  flush();
}

}  // namespace

void write_sarif(const Output& output, std::span<const Finding> findings,
                 std::span<const Error> errors) {
  std::vector<Result> kept;
  for (const Finding* finding : gravest(findings, most_results))
    kept.push_back({finding->kernel, finding->rule, finding->message, source_of(*finding)});
  Array rules;
  for (const Rule& rule : check_rules)
    if (std::ranges::count(kept, rule.name, &Result::rule) > 0)
      rules.push_back(description_of(rule, message(rule.help), "error"));
  write_log(output, kept, findings.size(), std::move(rules), "error", errors);
}

void write_sarif(const Output& output, const Report& advised) {
  std::vector<Result> kept;
  std::size_t count = 0;
  std::set<AdviceCode> codes;
  const auto add = [&](const Kernel* kernel, std::span<const Advice> pieces) {
    for (const Advice& piece : pieces) {
      if (++count > most_results) continue;
      kept.push_back({kernel, name_of(piece.code), piece.text(), piece.location, piece.is_minor});
      codes.insert(piece.code);
    }
  };
  const std::vector<const Kernel*> kernels = advised_first(advised.kernels);
  for (const Kernel* kernel : kernels)
    if (kernel->advice) add(kernel, *kernel->advice);
  if (output.show_all)
    for (const Kernel* kernel : kernels) add(kernel, minor_advice_of(*kernel));
  Array rules;
  for (const AdviceCode code : codes) rules.push_back(description_of(code));
  write_log(output, kept, count, std::move(rules), "warning", advised.errors);
}

}  // namespace gfxocc
