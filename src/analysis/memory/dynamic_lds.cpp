// An access to LDS does not always show a need for it. An atomic on a generic pointer can be
// compiled to one for each address space, behind a test of the pointer:
//
//     s_mov_b64 s[0:1], src_shared_base
//     v_cmp_eq_u32 vcc, s1, v1            ; never true in a kernel without LDS
//     ...
//     ds_add_f32 v0, v1
//
// So in code that asks where LDS lies, it takes what such a test does not bring along: a plain
// store, and a barrier at which the waves share it.
#include "analysis/memory/dynamic_lds.hpp"

#include <algorithm>
#include <set>

#include "isa/word_scan.hpp"

namespace gfxocc::machine {
namespace {

struct Evidence {
  void add(const Operation& operation) {
    tests_pointers = tests_pointers || operation.reads_shared_base;
    has_barrier = has_barrier || operation.unit() == ExecutionUnit::barrier;
    if (!operation.memory || !operation.memory->is_in_lds()) return;
    accesses = true;
    stores = stores || operation.memory->data_in_lds || operation.memory->kind == AccessKind::store;
  }

  bool accesses = false;
  bool stores = false;
  bool has_barrier = false;
  bool tests_pointers = false;
};

}  // namespace

bool needs_lds(KernelCode& code) {
  // A graphics stage has no descriptor, and its LDS is the driver's affair.
  if (!code.symbol.launch_settings) return false;
  const Target& target = *code.kernel.compiled_for;
  if (target.generation < 8) return accesses_lds_before_gfx8(code.symbol.code);
  if (!Decoder::supports(target) || !may_access_lds_or_call(target, code.symbol.code)) return false;

  Evidence found;
  std::set<const DecodedFunction*> seen;
  for (std::vector waiting{&code.function()}; !waiting.empty();) {
    const DecodedFunction& function = *waiting.back();
    waiting.pop_back();
    for (const BlockIndex index : function.graph.postorder) {
      for (const Instruction& each : function.instructions_of(function.graph.blocks[index])) {
        found.add(*each.operation);
        const DecodedFunction* callee = code.program().callee_of(each);
        if (callee != nullptr && seen.insert(callee).second) waiting.push_back(callee);
      }
    }
  }
  return found.tests_pointers ? found.stores && found.has_barrier : found.accesses;
}

}  // namespace gfxocc::machine
