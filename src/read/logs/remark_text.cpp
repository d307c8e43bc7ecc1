// From the two spellings of remarks to a list of them.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "read/logs/remarks.hpp"
#include "read/message_pack.hpp"
#include "read/yaml.hpp"
#include "support/text_file.hpp"

namespace gfxocc {
namespace {

struct Spelling {
  RemarkField field;
  std::string_view label;
  std::string_view yaml_key;
};

constexpr auto spellings = std::to_array<Spelling>({
    {RemarkField::name, "Function Name", "FunctionName"},
    {RemarkField::sgprs, "TotalSGPRs", "NumSGPR"},
    {RemarkField::sgprs, "SGPRs", "NumSGPR"},
    {RemarkField::vgprs, "VGPRs", "NumVGPR"},
    {RemarkField::agprs, "AGPRs", "NumAGPR"},
    {RemarkField::scratch, "ScratchSize [bytes/lane]", "ScratchSize"},
    {RemarkField::scratch, "ScratchSize [bytes/thread]", "ScratchSize"},
    {RemarkField::dynamic_stack, "Dynamic Stack", "DynamicStack"},
    {RemarkField::occupancy, "Occupancy [waves/SIMD]", "Occupancy"},
    {RemarkField::sgpr_spills, "SGPRs Spill", "SGPRSpill"},
    {RemarkField::vgpr_spills, "VGPRs Spill", "VGPRSpill"},
    {RemarkField::lds, "LDS Size [bytes/block]", "BytesLDS"},
});

constexpr llvm::StringLiteral pass_name = "kernel-resource-usage";

/// One message, after anything that a build system put before it. Where two compilers wrote into
/// the same line it cannot be told whose value it is, so it is no message.
std::optional<Remark> parse_message(llvm::StringRef text) {
  static const RE2 message(
      R"re(([^\s\]]+(?::\d+:\d+|\(\d+,\d+\))) ?:\s+(?:remark:\s+)?([A-Z][A-Za-z /\[\]]+): (.+?)\s*(?:\[-Rpass-analysis[^\]]*\]?)?\s*$)re");
  Remark remark{};
  std::string label;
  if (text.count("remark:") > 1 ||
      !RE2::PartialMatch(std::string_view(text), message, &remark.source, &label, &remark.value) ||
      contains(remark.value, ": "))
    return std::nullopt;
  const auto* spelling = std::ranges::find(spellings, label, &Spelling::label);
  if (spelling == spellings.end()) return std::nullopt;
  remark.field = spelling->field;
  return remark;
}

/// People cut the location from each line, and often the flag too.
std::optional<Remark> parse_bare_message(llvm::StringRef line) {
  line = line.split("[-Rpass").first.trim(" \t`*|");
  const auto [before, value] = line.rsplit(": ");
  for (const Spelling& spelling : spellings) {
    llvm::StringRef lead = before;
    if (lead.consume_back(spelling.label) && !value.trim().empty() &&
        (lead.rtrim().empty() || !llvm::isAlpha(lead.rtrim().back())))
      return Remark{"", spelling.field, value.trim().str()};
  }
  return std::nullopt;
}

void read_line(std::string_view line, Remarks& remarks) {
  static const RE2 offload_arch(R"(--(?:offload-arch|amdgpu-target)=([\w:+,-]+))");
  re2::StringPiece rest = line;
  for (std::string names;
       contains(line, "=gfx") && RE2::FindAndConsume(&rest, offload_arch, &names);)
    for (const llvm::StringRef name : llvm::split(names, ','))
      if (!llvm::is_contained(remarks.targets, name)) remarks.targets.push_back(name.str());

  if (!contains(line, "PRs") && !contains(line, "Name: ") && !contains(line, "]: ") &&
      !contains(line, "Stack: "))
    return;
  // Whole messages can also follow each other on one line.
  for (const llvm::StringRef text : llvm::split(line, "=kernel-resource-usage]"))
    if (std::optional<Remark> remark = parse_message(text))
      remarks.lines.push_back(std::move(*remark));
}

std::optional<int> producer_of(std::string_view text) {
  return contains(text, "TotalSGPRs") ? 22 : 19;
}

void read_record(std::string_view yaml, Remarks& remarks) {
  const std::string packed = yaml_as_message_pack(yaml);
  MessagePack in(packed);
  Remark remark{};
  bool has_field = false;
  in.entries([&](std::string_view key) {
    if (key == "Function") {
      remark.source = in.scalar();
    } else if (key == "Args") {
      in.items([&] {
        in.entries([&](std::string_view argument) {
          const auto* spelling = std::ranges::find(spellings, argument, &Spelling::yaml_key);
          if (spelling == spellings.end()) return in.skip();
          remark.field = spelling->field;
          remark.value = in.scalar();
          has_field = true;
        });
      });
    } else {
      in.skip();
    }
  });
  if (has_field) remarks.lines.push_back(std::move(remark));
}

}  // namespace

bool is_remark_log(const Part& part) {
  const llvm::StringRef text = part.bytes.view();
  return text.split("Function Name: ").second.contains("VGPRs:") ||
         (part.place.role == Role::named && text.contains("Occupancy [waves/SIMD]: "));
}

void open_remark_log(const Part& part, Contents& contents) {
  Remarks remarks{.producer = producer_of(part.bytes.view()),
                  .limit_errors = limit_errors_in(part.bytes.view())};
  const std::vector<std::string_view> lines = lines_of(part.bytes.view());
  for (const std::string_view line : lines) read_line(line, remarks);
  const bool has_locations = llvm::any_of(
      remarks.lines, [](const Remark& remark) { return remark.field == RemarkField::vgprs; });
  if (!has_locations && part.place.role == Role::named) {
    remarks.lines.clear();
    for (const std::string_view line : lines)
      if (std::optional<Remark> remark = parse_bare_message(line))
        remarks.lines.push_back(std::move(*remark));
  }
  add_kernels(remarks, part.place, contents);
}

bool is_remark_yaml(const Part& part) {
  return llvm::StringRef(part.bytes.view()).ltrim().starts_with("--- !");
}

void open_remark_yaml(const Part& part, Contents& contents) {
  Remarks remarks{.producer = producer_of(part.bytes.view())};
  llvm::StringRef target = llvm::sys::path::filename(part.place.path).rsplit("-amdhsa-").second;
  if (target.consume_back(".opt.yaml")) remarks.targets.push_back(target.str());
  // Records of other passes far outnumber these, so only these are parsed.
  for (const llvm::StringRef record : llvm::split(part.bytes.view(), "--- !"))
    if (record.contains(pass_name)) read_record(record.split('\n').second, remarks);
  add_kernels(remarks, part.place, contents);
  contents.why_empty =
      "it has no kernel-resource-usage records; compile with both -fsave-optimization-record and "
      "-Rpass-analysis=kernel-resource-usage, and pass the file that is named after the GPU target";
}

}  // namespace gfxocc
