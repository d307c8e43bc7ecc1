// A call that looks like one operation in the source, but was inlined as many instructions: an
// exact math function, or a conversion that the target has to emulate. Only the debug information
// tells where such code came from. One that has no cheaper form is the kernel's work, and no fault.
#include "analysis/faults/library_function.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <re2/re2.h>

#include <cmath>

#include "analysis/faults/bandwidth.hpp"
#include "gfxocc/names.hpp"
#include "support/demangle.hpp"

namespace gfxocc::machine {
namespace {

enum class Precision : std::uint8_t { any, floats, doubles };

/// Functions that have a cheaper form. `$` stands for the name without its `f`.
struct CheaperForm {
  LazyRE2 names;
  Precision precision;  ///< Of the calls that it can replace.
  std::string_view remedy;
};

const std::array<CheaperForm, 7> cheaper_forms{{
    {{R"((?i).*(float\d?_?(2|to)_?(bfloat16|bf16)|float_2_bfloatraw|__hip_bfloat162?$|)"
      "hip_bfloat16$).*"},
     Precision::any,
     "This target has no instruction that rounds a float to bfloat16. Keep intermediate values as "
     "floats and convert only the results. If truncation is accurate enough, keep the upper 16 "
     "bits of the float, which changes the rounding."},
    {{"(?i).*((to|2|cvt|cast).*(fp8|bf8|_f8)|__hip_fp8).*"},
     Precision::any,
     "The conversion to or from 8-bit floats is emulated, since this target has no instruction for "
     "that format. Use the format that the target has, if any, or convert each value only once."},
    {{"(pow)"},
     Precision::doubles,
     "If the exponent is a small integer, multiply. If the base is positive, exp(y * log(x)) is "
     "shorter, but less accurate."},
    {{"(pow)f?"},
     Precision::floats,
     "If the exponent is a small integer, multiply. If the base is a positive float, __expf(y * "
     "__logf(x)) takes a few instructions, but is less accurate."},
    {{"(sin|cos|tan|sincos)f?"},
     Precision::floats,
     "Call __$f, which takes a few instructions. It is less accurate, the more so for large "
     "arguments."},
    {{"(exp|exp10|log|log2|log10)f?"},
     Precision::floats,
     "Call __$f, which takes a few instructions, but is less accurate in the last bits."},
    {{"(sqrt)f?"},
     Precision::floats,
     "Call __builtin_amdgcn_sqrtf, which is one instruction, or rsqrtf if you divide by the root. "
     "The last bit may change."},
}};

/// The part of the hot code's arithmetic from which a function is named.
constexpr double least_part = 0.2;
/// The instructions of a call from which it is more than the work that it stands for.
constexpr std::size_t least_length = 4;
constexpr std::size_t length_of_cheaper_form = 2;

/// All the hot calls of one function.
struct InlinedCalls {
  Sites sites;
  std::size_t calls = 0;
  Sites rare;  ///< In `rare_branches`, which the other members leave out.
};

/// `exp` from `std::exp(float)`.
std::string plain_name(const std::string& function) {
  const std::string_view name = short_name(function);
  const llvm::StringRef without_arguments = llvm::StringRef(name).split('<').first;
  return without_arguments.substr(without_arguments.rfind(':') + 1).str();
}

std::optional<std::string> cheaper_form_of(const std::string& name, bool has_doubles) {
  for (const CheaperForm& form : cheaper_forms) {
    std::string stem;
    if (form.precision == (has_doubles ? Precision::floats : Precision::doubles) ||
        !RE2::FullMatch(name, *form.names, &stem))
      continue;
    std::string remedy(form.remedy);
    if (const std::size_t at = remedy.find('$'); at != remedy.npos) remedy.replace(at, 1, stem);
    return remedy;
  }
  return std::nullopt;
}

/// A function of floats may take a few steps in double precision, as `powf` does.
bool computes_with_doubles(const Sites& sites) {
  constexpr int one_in = 8;
  const auto reads_double = [](const Site& each) {
    return floats_of(*each.operation).reads_double;
  };
  return one_in * llvm::count_if(sites, reads_double) > std::ssize(sites);
}

bool is_in_system_header(KernelCode& code, const Site& site) {
  const Position position = code.point_at(site.at, site.function).position;
  return position && code.context.files.is_system_header(position);
}

/// A function that also accesses memory or synchronises is a part of the algorithm.
bool only_computes(const Site& site) {
  const ExecutionUnit unit = site.operation->unit();
  return unit != ExecutionUnit::vmem && unit != ExecutionUnit::lds &&
         unit != ExecutionUnit::matrix && unit != ExecutionUnit::barrier;
}

/// A sine reduces a huge argument with long multiplications of integers, in a branch of its own
/// that is most of its code and that few programs ever take.
llvm::SmallDenseSet<BlockIndex> rare_branches(const Sites& call) {
  llvm::SmallDenseSet<BlockIndex> blocks;
  if (call.front().block == call.back().block) return blocks;
  for (const Site& site : call) {
    const Meaning& meaning = site.operation->meaning();
    if (meaning.action == Action::wide_multiply_add || meaning.formula == Formula::multiply_high)
      blocks.insert(site.block);
  }
  return blocks;
}

/// `hot` are the hot instructions of one function.
void add_inlined_calls(KernelCode& code, std::span<const Site> hot,
                       std::map<std::string, InlinedCalls>& by_name) {
  const DecodedFunction& function = code.function(hot.front().function);
  const auto address_of = [&](const Site& site) { return function.instructions[site.at].address; };
  const std::vector<InlinedScope> scopes =
      code.context.debug_info.inlined_scopes_of(*function.symbol);
  std::vector<bool> is_counted(scopes.size());
  for (const auto& [place, scope] : llvm::enumerate(scopes)) {
    is_counted[place] = scope.parent && is_counted[*scope.parent];
    if (is_counted[place]) continue;
    Sites sites;
    bool is_library_arithmetic = true;
    for (const auto& [first, end] : scope.ranges) {
      for (auto at = std::ranges::lower_bound(hot, first, {}, address_of);
           is_library_arithmetic && at != hot.end() && address_of(*at) < end; ++at) {
        is_library_arithmetic =
            only_computes(*at) &&
            (at->operation->unit() != ExecutionUnit::valu || is_in_system_header(code, *at));
        sites.push_back(*at);
      }
    }
    if (!is_library_arithmetic || sites.empty()) continue;
    is_counted[place] = true;
    InlinedCalls& calls = by_name[plain_name(demangled(scope.linkage_name))];
    ++calls.calls;
    const auto rare = rare_branches(sites);
    for (const Site& site : sites)
      (rare.contains(site.block) ? calls.rare : calls.sites).push_back(site);
  }
}

}  // namespace

bool is_inside_math_function(KernelCode& code, const Site& site) {
  if (!is_in_system_header(code, site)) return false;
  const std::vector<Scope> scopes = code.lines(site.function).scopes_of(site.at);
  const std::string name = demangled(scopes.front().function);
  return scopes.size() > 1 && name.find("operator") == std::string::npos &&
         name.find("div") == std::string::npos;
}

void advise_on_library_functions(const Subject& s, KernelCode& code, Pieces& pieces) {
  if (!s.has_compiler() || s.kernel.language == Language::triton) return;
  IssueCosts* costs = code.issue_costs();
  double all_cycles = 0;
  double library_cycles = 0;
  for (const Site& site : hot_code(code)) {
    const double cycles = site.runs * arithmetic_cycles(costs, *site.operation);
    all_cycles += cycles;
    if (cycles > 0 && is_in_system_header(code, site)) library_cycles += cycles;
  }
  if (library_cycles <= least_part * all_cycles) return;
  std::map<std::string, InlinedCalls> by_name;
  for (const std::span<const Site> part : by_function(hot_code(code)))
    add_inlined_calls(code, part, by_name);

  double rare_cycles = 0;
  for (const auto& [name, calls] : by_name) rare_cycles += arithmetic_cycles(code, calls.rare);
  all_cycles -= rare_cycles;

  for (const auto& [name, calls] : by_name) {
    const double part = arithmetic_cycles(code, calls.sites) / all_cycles;
    if (part < least_part) continue;
    const bool has_doubles = computes_with_doubles(calls.sites);
    if (has_doubles && advising::includes(pieces, AdviceCode::stray_fp64)) continue;
    const std::optional<std::string> cheaper = cheaper_form_of(name, has_doubles);
    if (!cheaper || calls.sites.size() < least_length * calls.calls) continue;

    Advice advice =
        advice_at(s, code, AdviceCode::library_function, on_busiest_line(code, calls.sites));
    advice.finding = concat("The library function ", name, " makes up ", std::lround(100 * part),
                            "% of the hot code's arithmetic");
    advice.evidence = {concat("It is inlined as ", calls.sites.size(), " instructions",
                              calls.calls > 1 ? concat(", for ", calls.calls, " calls") : "",
                              calls.rare.empty() ? "." : ", without its code for huge arguments.")};
    name_other_lines(code, calls.sites, advice);
    const auto removed = std::span(calls.sites).subspan(calls.calls * length_of_cheaper_form);
    weigh_against_bandwidth(s, code, removed, advice, rare_cycles);
    give(s, pieces, advice, {.source = *cheaper});
  }
}

}  // namespace gfxocc::machine
