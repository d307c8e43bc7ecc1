#include "analysis/analyses.hpp"

#include "advise/coverage.hpp"
#include "advise/rules.hpp"
#include "analysis/cross_reference/cross_reference.hpp"
#include "analysis/cycles/cycles.hpp"
#include "analysis/cycles/savings.hpp"
#include "analysis/digest/code_hash.hpp"
#include "analysis/digest/digest.hpp"
#include "analysis/faults/bandwidth.hpp"
#include "analysis/faults/rules.hpp"
#include "analysis/loops/loops.hpp"
#include "analysis/memory/memory.hpp"
#include "analysis/pressure/line_profiles.hpp"
#include "analysis/pressure/pressure.hpp"
#include "analysis/pressure/source_text.hpp"
#include "analysis/resources/resources.hpp"
#include "analysis/spills/demand.hpp"
#include "analysis/spills/moves.hpp"
#include "analysis/spills/spills.hpp"
#include "analysis/users_line.hpp"
#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

Remedy remedy_for(KernelCode& code, const advising::Cured& cured) {
  Remedy remedy{.waves_per_simd = cured.waves_per_simd, .least_share = cured.least_share};
  if (cured.has_no_spills) remedy.removed = spill_code(code);
  if (cured.has_no_private_scratch)
    for (FunctionIndex index = 0; index < code.calls().functions.size(); ++index)
      for (const std::size_t at : code.ask<find_spill_moves>(index).private_accesses)
        remedy.removed.push_back(&code.function(index).instructions[at]);
  const auto add = [&](std::span<const std::uint64_t> addresses, Instructions& to) {
    for (const std::uint64_t address : addresses)
      if (const std::optional<PathStep> step = instruction_at(code, address))
        to.push_back(step->instruction);
  };
  add(cured.ideal_accesses, remedy.ideal);
  add(cured.removed_accesses, remedy.removed);
  return remedy;
}

/// Answers the rules of advice from the code, and only as far as they ask.
class FactsOnDemand final : public advising::CodeFacts {
 public:
  explicit FactsOnDemand(KernelCode& code) : CodeFacts(code.kernel), code_(code) {}

  Location definition() override { return code_.ask<declaration_of>(); }
  bool is_in_system_header(const Location& line) override {
    return code_.context.files.is_system_header(code_.context.files.position_of(line));
  }
  Location users_line(const Location& own, std::uint64_t address) override {
    return machine::users_line(code_, own, address);
  }
  bool only_checks() override { return machine::only_checks(code_); }
  bool reached_a_budget() override {
    return std::ranges::any_of(code_.notes(),
                               [](const Note& note) { return is(note, NoteCode::budget_reached); });
  }
  Calling calling() override { return calling_of(code_.calls()); }
  bool has_hot_loop() override { return machine::has_hot_loop(code_); }
  const SpillCode* spill_code() override { return &code_.ask<list_spills>(); }
  const Pressure* pressure() override { return &code_.ask<measure_pressure>(); }
  const RegisterDemand* demand() override { return &code_.ask<measure_demand>(); }
  const Loops* loops() override { return &code_.ask<describe_loops>(); }
  const Memory* memory() override { return &code_.ask<describe_memory<MemoryDepth::accesses>>(); }
  Saving saving(const advising::Cured& cured) override {
    const Saving saving = saving_of(code_, remedy_for(code_, cured));
    if (!cured.has_no_stride || !saving.share || saving.is_measured) return saving;
    const double share = share_of_scattered_writes(code_, cured.ideal_accesses);
    if (share <= *saving.share) return saving;
    return {share, saving.is_minor && share < cured.least_share.value_or(minor_share)};
  }
  void apply_rule(AdviceCode code, const Subject& s, Pieces& pieces) override {
    apply_code_rule(code, s, code_, pieces);
  }

 private:
  KernelCode& code_;
};

void keep_results(KernelCode& code, const ScanOptions& options, Kernel& kernel) {
  using enum MemoryDepth;
  const PressureOptions& kept = options.pressure;
  const auto keep_memory = [&](const Memory& memory) {
    kernel.memory = std::make_shared<const Memory>(at_users_lines(code, memory));
  };
  if (kept.memory == costs) keep_memory(code.ask<describe_memory<costs>>());
  if (kept.memory == accesses) keep_memory(code.ask<describe_memory<accesses>>());
  if (kept.memory == lanes) keep_memory(code.ask<describe_memory<lanes>>());
  if (kept.locate_kernels) kernel.definition = code.definition();
  if (kept.hash_code) kernel.code_hash = hash_code(code);
  if (kept.digest && kernel.occupancy) {
    FactsOnDemand facts(code);
    kernel.digest = std::make_shared<const Digest>(digest_of(code, facts));
  }
  if (kept.profile_lines) kernel.line_profiles = code.keep<profile_lines>();
  if ((kept.depth == PressureDepth::spills && may_spill(kernel)) ||
      ((kept.search_scratch || options.advise) && kernel.uses_scratch()))
    kernel.spill_code = code.keep<list_spills>();
  if (kept.cycles) kernel.cycles = describe_cycles(code);
  if (kept.depth >= PressureDepth::peaks) {
    kernel.pressure = code.keep<measure_pressure>();
    note_lack_of_lines(code);
    kernel.spill_code = code.keep<list_spills>();
    kernel.loops = code.keep<describe_loops>();
    kernel.demand = code.keep<measure_demand>();
  }
  if (kept.read_source && (kept.depth >= PressureDepth::peaks || kept.cycles))
    kernel.quoted = std::make_shared<const QuotedLines>(quote_lines(code.context.files, kernel));
  if (kept.cross_reference && kept.depth == PressureDepth::instructions)
    kernel.cross_reference = code.keep<cross_reference_of>();
}

void add_advice(advising::CodeFacts& facts, const ScanOptions& options, Kernel& kernel) {
  using enum advising::Reach;
  if (options.advise)
    advising::assess(kernel, facts, {}, options.advise_in_full ? any : worthwhile);
}

/// Says why the results that were asked for are missing, and advises from the counts alone.
void go_without_code(const ScanOptions& options, Kernel& kernel, std::string_view reason) {
  if (options.advise || options.pressure.depth >= PressureDepth::peaks)
    add_note(kernel, NoteCode::pressure_unknown,
             formatted("Register pressure is unknown: {}.", reason));
  if (options.advise || options.pressure.memory != MemoryDepth::none)
    add_note(kernel, NoteCode::memory_unknown,
             formatted("Memory accesses are unknown: {}.", reason));
  if (options.pressure.cycles)
    add_note(kernel, NoteCode::cycles_unknown, formatted("There are no cycles: {}.", reason));
  advising::CodeFacts facts(kernel);
  add_advice(facts, options, kernel);
}

/// A code object that is opened when a kernel first needs it.
class OpenedCode {
 public:
  OpenedCode(const Bytes& elf, const PressureOptions& options) : elf_(elf), options_(options) {}

  /// Calls `use` with the kernel's code, or else returns why that cannot be done.
  std::optional<std::string> with_code_of(Kernel& kernel, const auto& use) {
    if (elf_.size() == 0) return "this input has no machine code; pass the object or the assembly";
    if (kernel.compiled_for == nullptr) return "the target is unknown";
    if (!context_) context_.emplace(elf_, options_);
    const FunctionSymbol* symbol = context_->object.function_named(kernel.entry_symbol());
    if (symbol == nullptr || symbol->code.size() < 4)
      return "the code object has no code by this name";
    if (kernel.compiled_for != decodable_ && !Decoder::supports(*kernel.compiled_for)) {
      complete_resources_from_words(*symbol, kernel);
      return formatted("LLVM 22 has no disassembler for {}", kernel.target.view());
    }
    decodable_ = kernel.compiled_for;
    KernelCode code(*context_, kernel, *symbol);
    use(code);
    return std::nullopt;
  }

 private:
  const Bytes& elf_;
  const PressureOptions& options_;
  std::optional<ObjectContext> context_;
  const Target* decodable_ = nullptr;  ///< The last that was found to be; that takes a search.
};

}  // namespace

void analyse_kernel(KernelCode& code, const ScanOptions& options, Kernel& kernel) {
  // It may have been looked at before, when its launch was not known yet.
  std::erase_if(kernel.input_notes, [](const Note& note) { return is(note, NoteCode::lds_floor); });
  complete_resources(code, options.search_all_code || options.decodes_all_code(), kernel);
  keep_results(code, options, kernel);
  if (options.advise) {
    note_lack_of_lines(code);
    FactsOnDemand facts(code);
    add_advice(facts, options, kernel);
    if (auto missed = what_advice_misses(*facts.memory()))
      code.note(NoteCode::not_judged, std::move(*missed));
  }
  for (const Note& note : code.notes())
    if (std::ranges::count(kernel.input_notes, note.text, &Note::text) == 0)
      kernel.input_notes.push_back(note);
}

void analyse_code(const Code& code, std::span<Kernel> kernels, const ScanOptions& options,
                  Advance advance) {
  if (code.measure) code.measure(kernels);
  OpenedCode opened(code.elf, options.pressure);
  const auto kept = options.keep_code ? std::make_shared<const Code>(code) : nullptr;
  for (Kernel& kernel : kernels) {
    kernel.code = kept;
    if (options.pressure.only && !options.pressure.only(kernel)) continue;
    if (code.measure) {
      advising::CodeFacts facts(kernel);
      add_advice(facts, options, kernel);
    } else if (const auto reason = opened.with_code_of(
                   kernel, [&](KernelCode& own) { analyse_kernel(own, options, kernel); })) {
      go_without_code(options, kernel, *reason);
    }
    if (advance && options.decodes_all_code()) advance(1 / static_cast<double>(kernels.size()));
  }
}

void consult_code(std::span<Kernel> kernels,
                  const std::function<void(Kernel&, advising::CodeFacts&)>& ask) {
  const PressureOptions options;
  std::map<const Code*, OpenedCode> objects;
  for (Kernel& kernel : kernels) {
    const auto ask_code = [&](KernelCode& code) {
      FactsOnDemand facts(code);
      ask(kernel, facts);
    };
    OpenedCode& opened =
        objects.try_emplace(kernel.code.get(), kernel.code->elf, options).first->second;
    if (!opened.with_code_of(kernel, ask_code)) continue;
    advising::CodeFacts facts(kernel);
    ask(kernel, facts);
  }
}

}  // namespace gfxocc::machine
