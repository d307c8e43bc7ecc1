#include "flow/program.hpp"

#include "support/format.hpp"

namespace gfxocc::machine {
namespace {

/// A function ends at the first instruction that nothing follows and no branch leads past.
std::string_view first_function_in(std::string_view code, Decoder& decoder) {
  std::int64_t end = 0;
  for (std::int64_t furthest = 0; end + 4 <= std::ssize(code);) {
    const Operation& operation = decoder.decode(code.substr(end));
    end += operation.size;
    if (operation.distance && operation.flow != Flow::call)
      furthest = std::max(furthest, end + *operation.distance);
    if ((operation.always_jumps() || operation.flow == Flow::end) && furthest < end) break;
  }
  return code.substr(0, end);
}

}  // namespace

const DecodedFunction* Program::callee_of(const DecodedFunction& caller, const Instruction& call) {
  const Flow flow = call.operation->flow;
  if ((flow != Flow::call && flow != Flow::jump_to_register) || !call.target) return nullptr;
  // A long branch stays within its function.
  if (flow != Flow::call && caller.index_of(call.target)) return nullptr;
  const auto [entry, is_new] = callees_.try_emplace(*call.target);
  Callee& callee = entry->second;
  if (is_new) {
    const FunctionSymbol* symbol = object_.function_at(*call.target);
    if (symbol == nullptr) {
      callee.name = formatted("{:#x}", object_.printed(*call.target));
      callee.unnamed = {callee.name, *call.target,
                        first_function_in(object_.unnamed_code_at(*call.target), *decoder_)};
      symbol = &callee.unnamed;
    }
    if (symbol->code.size() >= 4) callee.function = decode(*symbol);
  }
  return callee.function ? &*callee.function : nullptr;
}

}  // namespace gfxocc::machine
