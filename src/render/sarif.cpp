#include "render/sarif.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <filesystem>
#include <set>

#include "gfxocc/names.hpp"
#include "gfxocc/pressure.hpp"
#include "gfxocc/scan.hpp"
#include "render/escape.hpp"
#include "render/json_values.hpp"
#include "support/format.hpp"

namespace gfxocc {
namespace {

using llvm::json::Array;
using llvm::json::Object;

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

Location source_of(const Finding& finding) {
  const Pressure* pressure = finding.kernel->pressure.get();
  if (pressure == nullptr) return {};
  const bool is_about_spills =
      !pressure->spills.empty() && llvm::StringRef(finding.message).contains("spill");
  return is_about_spills && pressure->spills.front().location.file
             ? pressure->spills.front().location
             : pressure->definition;
}

Object location_of(const Finding& finding) {
  const Kernel& kernel = *finding.kernel;
  const Location source = source_of(finding);
  Object physical{{"artifactLocation",
                   Object{{"uri", uri_of(source.file ? source.file->path : kernel.file.view())}}}};
  if (source.line > 0) physical["region"] = Object{{"startLine", source.line}};
  return Object{
      {"physicalLocation", std::move(physical)},
      {"logicalLocations", Array{Object{{"fullyQualifiedName", json_text(kernel.demangled.view())},
                                        {"kind", "function"}}}}};
}

}  // namespace

void write_sarif(const Output& output, std::span<const Finding> findings,
                 std::span<const Error> errors) {
  std::set<std::string> rule_names;
  Array results;
  for (const Finding& finding : findings) {
    const Kernel& kernel = *finding.kernel;
    rule_names.insert(finding.rule);
    results.push_back(Object{{"ruleId", finding.rule},
                             {"level", "error"},
                             {"message", message(formatted("{} on {}: {}", display_name(kernel),
                                                           full_target(kernel), finding.message))},
                             {"locations", Array{location_of(finding)}}});
  }
  Array rules;
  for (const std::string& name : rule_names) rules.push_back(Object{{"id", name}});
  Array notifications;
  for (const Error& error : errors)
    notifications.push_back(
        Object{{"level", "error"},
               {"message",
                message(formatted("{}: {}", full_path(error.file, error.member), error.message))}});

  Object run{
      {"tool", Object{{"driver", Object{{"name", "gfxocc"},
                                        {"version", std::string(version())},
                                        {"rules", std::move(rules)}}}}},
      {"invocations", Array{Object{{"executionSuccessful", errors.empty()},
                                   {"toolExecutionNotifications", std::move(notifications)}}}},
      {"results", std::move(results)}};
  const llvm::json::Value log = Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                       {"version", "2.1.0"},
                                       {"runs", Array{std::move(run)}}};
  output.write(llvm::formatv("{0:2}\n", log).str());
}

}  // namespace gfxocc
