#include "read/listings/symbols.hpp"

namespace gfxocc {

Formula Symbols::formula(std::string_view text) const {
  return {std::string(text), evaluate(text, target_, [this](std::string_view name) {
            const Formula* known = find(name);
            return known != nullptr ? known->value : std::nullopt;
          })};
}

void Symbols::set(std::string_view name, Formula formula) {
  Symbol& symbol = symbols_[std::string(name)];
  if (!symbol.is_unknowable) symbol.formula = std::move(formula);
}

void Symbols::make_unknowable(std::string_view name) {
  symbols_[std::string(name)] = {.is_unknowable = true};
}

const Formula* Symbols::find(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second.formula;
}

MaybeInteger Symbols::resolve(const Formula& formula, int depth) const {
  if (formula.value) return formula.value;
  return evaluate(formula.text, target_,
                  [&](std::string_view name) { return resolve(name, depth + 1); });
}

MaybeInteger Symbols::resolve(std::string_view name, int depth) const {
  constexpr int deepest_chain = 128;
  const auto found = symbols_.find(name);
  if (found == symbols_.end() || depth > deepest_chain) return std::nullopt;
  Symbol& symbol = found->second;
  // Marked first, so that a symbol that depends on itself comes out unknown.
  if (!std::exchange(symbol.is_resolved, true))
    symbol.formula.value = resolve(symbol.formula, depth);
  return symbol.formula.value;
}

}  // namespace gfxocc
