// A profile's function is matched by its name, and then instruction by instruction. Its addresses
// alone say nothing, since they repeat between code objects.
#include "scan/measured_code.hpp"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "gfxocc/names.hpp"
#include "isa/code_object.hpp"
#include "isa/decoder.hpp"
#include "isa/spelling.hpp"
#include "read/part.hpp"
#include "support/demangle.hpp"
#include "support/input_error.hpp"
#include "support/ranking.hpp"

namespace gfxocc {
namespace {

using machine::Decoder;
using machine::FunctionSymbol;

/// Says what stands at the first place where the two differ.
std::optional<std::string> first_difference(const MeasuredFunction& function,
                                            const FunctionSymbol& symbol, Decoder& decoder) {
  for (const auto& [offset, each] : function.instructions) {
    const bool is_inside = offset + 4 <= symbol.code.size();
    if (!is_inside && each.time == 0) continue;  // The padding up to the next function.
    const std::string text = is_inside ? decoder.text(symbol.code.substr(offset)) : "";
    if (machine::have_same_opcode(text, each.text)) continue;
    return formatted("at {:#x} the profile has `{}`, but the code {}", function.address + offset,
                     each.text, is_inside ? formatted("has `{}`", text) : "has ended");
  }
  return std::nullopt;
}

class ProfileMatcher {
 public:
  explicit ProfileMatcher(const CodeProfile& profile) {
    for (const ProfiledFunction& function : profile.functions()) {
      by_name_.emplace(function.name, &function);
      copies_[&function] = std::make_shared<const MeasuredFunction>(function);
    }
  }

  void attach(Kernel& kernel) {
    if (!by_name_.contains(kernel.entry_symbol())) return;
    is_named_ = true;
    if (!kernel.code || kernel.code->elf.size() == 0 || kernel.compiled_for == nullptr ||
        !Decoder::supports(*kernel.compiled_for))
      return;
    const machine::CodeObject object(kernel.code->elf);
    Decoder decoder(*kernel.compiled_for, kernel.mode.wave_size);
    const ProfiledFunction* own = match(kernel.entry_symbol(), object, decoder);
    if (own == nullptr) return;
    MeasuredCode measured{own->kind, {{own->name, copies_[own]}}};
    for (const auto& [name, function] : by_name_) {
      const FunctionSymbol* callee = object.function_named(name);
      if (callee != nullptr && !callee->launch_settings && function->kind == own->kind &&
          !first_difference(*function, *callee, decoder))
        measured.functions.try_emplace(function->name, copies_[function]);
    }
    kernel.measured = std::make_shared<const MeasuredCode>(std::move(measured));
  }

  /// A library has one name for several targets, and a cache for several settings. So a function
  /// is refused only if it is none of them.
  void refuse_other_code(Report& report) const {
    for (const auto& [name, function] : by_name_) {
      const auto difference = differences_.find(function);
      if (difference == differences_.end() || matched_.contains(function)) continue;
      report.errors.push_back(
          {function->path,
           {},
           formatted("it is a profile of another build of {}: {}; pass the program that was "
                     "profiled, or the profile by itself",
                     short_name(demangled(name)), difference->second)});
    }
  }

  [[nodiscard]] bool has_met_a_name() const { return is_named_; }

 private:
  /// A thread trace goes before samples.
  const ProfiledFunction* match(std::string_view name, const machine::CodeObject& object,
                                Decoder& decoder) {
    const FunctionSymbol* symbol = object.function_named(name);
    const ProfiledFunction* best = nullptr;
    if (symbol == nullptr) return best;
    for (const auto& [same_name, function] : llvm::make_range(by_name_.equal_range(name))) {
      if (auto difference = first_difference(*function, *symbol, decoder)) {
        differences_.try_emplace(function, std::move(*difference));
        continue;
      }
      matched_.insert(function);
      if (best == nullptr || function->kind < best->kind) best = function;
    }
    return best;
  }

  std::multimap<std::string_view, const ProfiledFunction*> by_name_;
  std::map<const ProfiledFunction*, std::shared_ptr<const MeasuredFunction>> copies_;
  std::map<const ProfiledFunction*, std::string> differences_;
  std::set<const ProfiledFunction*> matched_;
  bool is_named_ = false;
};

}  // namespace

void attach_measured_code(const CodeProfile& profile, bool is_selection, Report& report) {
  if (profile.functions().empty()) return;
  ProfileMatcher matcher(profile);
  for (Kernel& kernel : report.kernels) {
    try {
      matcher.attach(kernel);
    } catch (const InputError&) {  // NOLINT(*-empty-catch): its analysis reports damaged code.
    }
  }
  matcher.refuse_other_code(report);
  sort_greatest_first(report.kernels,
                      [](const Kernel& each) { return each.launch || each.measured; });
  if (matcher.has_met_a_name() || report.kernels.empty()) return;

  const ProfiledFunction& first = profile.functions().front();
  const std::string cause =
      first.name.empty()
          ? "it does not name its kernel; pass the profile by itself, without --trace"
          : formatted("it is a profile of {}, which is not among these kernels",
                      short_name(demangled(first.name)));
  if (is_selection)
    report.warnings.push_back(formatted("{}: {}", first.path, cause));
  else
    report.errors.push_back({first.path, {}, cause});
}

}  // namespace gfxocc
