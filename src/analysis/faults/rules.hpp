// The rules of advice that read instructions, and what they share. Each has a row in
// gfxocc/advice_rules.def, and runs on every kernel, so it must leave as soon as it can.
#pragma once

#include "advise/rules.hpp"
#include "analysis/faults/sites.hpp"
#include "model/words.hpp"

namespace gfxocc::machine {

using advising::Pieces;
using advising::Subject;

#define GFXOCC_ADVICE(code, rule, summary)
#define GFXOCC_CODE_ADVICE(code, rule, summary) \
  void rule(const Subject& s, KernelCode& kernel_code, Pieces& pieces);
#include "gfxocc/advice_rules.def"

/// Runs the rule of this folder that finds advice of that code.
void apply_code_rule(AdviceCode wanted, const Subject& s, KernelCode& code, Pieces& pieces);

/// An estimate that stands at an instruction.
Advice advice_at(const Subject& s, KernelCode& code, AdviceCode kind, const Site& site);

/// The first of the sites on that line of the user's source where they run most.
Site on_busiest_line(KernelCode& code, std::span<const Site> sites);

/// Adds a sentence of evidence if some of the sites are on other lines than the advice.
void name_other_lines(KernelCode& code, std::span<const Site> sites, Advice& advice);

/// What the analysis of addresses says of an instruction; null if it says nothing.
const MemoryInstruction* addresses_of(KernelCode& code, const Site& site);

/// Whether the kernel has an `assert` or a `printf`, and the rest of it writes no global memory.
bool only_checks(KernelCode& code);

/// Gives the advice the share of the cycles that the code would save with the remedy.
void weigh_remedy(KernelCode& code, const Remedy& remedy, Advice& advice);

/// Makes compiler flags the change of `advice`, unless the kernel's author has no such compiler or
/// a build with them has kept the fault. If a build has lost it, that build is the outcome.
bool offer_flags(const Subject& s, Advice& advice, std::vector<std::string> flags);

/// What to do, for each kind of author. It is empty for one who can do nothing.
struct Remedies {
  std::string source{};  ///< In HIP, OpenCL or OpenMP.
  std::string triton{};
  std::string assembly{};
};

/// Adds the advice with the remedy for the kernel's language, if there is one.
void give(const Subject& s, Pieces& pieces, Advice& advice, Remedies remedies);

}  // namespace gfxocc::machine
