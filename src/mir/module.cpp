#include "mir/module.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "support/input_error.hpp"

namespace gfxocc::machine {
namespace {

/// One walk over the fields serves both directions: `copy` either appends bytes or fills them.
template <class Copy>
class Transfer {
 public:
  explicit Transfer(Copy copy) : copy_(copy) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

 private:
  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void transfer(Plain& value) {
    copy_(&value, sizeof value);
  }

  template <class List>
    requires requires(List list) { list.resize(0); }
  void transfer(List& list) {
    std::size_t size = list.size();
    transfer(size);
    list.resize(size);
    for (auto& item : list) transfer(item);
  }

  void transfer(SourcePath& file) { (*this)(file.name, file.folder, file.checksum); }
  void transfer(Scope& scope) { (*this)(scope.function, scope.position); }
  void transfer(MirBlock& block) { (*this)(block.name, block.live_in, block.peak); }
  void transfer(MirFunction& function) {
    (*this)(function.name, function.processor, function.settings, function.blocks, function.points,
            function.live, function.texts, function.scopes, function.values);
  }

  Copy copy_;
};

}  // namespace

void Tally::raise_to(const Tally& other) {
  for (const RegisterKind kind : {sgpr, vgpr, agpr, avgpr}) {
    registers[kind] = std::max(registers[kind], other.registers[kind]);
    weights[kind] = std::max(weights[kind], other.weights[kind]);
  }
}

Registers split_avgprs(Registers live, const Unit& unit, int vgpr_limit) {
  const int as_vgprs = unit.agprs == AgprFile::none
                           ? live.avgprs
                           : std::clamp(vgpr_limit - live.vgprs, 0, live.avgprs);
  live.vgprs += as_vgprs;
  live.agprs += std::exchange(live.avgprs, 0) - as_vgprs;
  live.total_vgprs = unit.total_vgprs(live.vgprs, live.agprs);
  return live;
}

std::string encode(MirModule module) {
  std::string encoded;
  Transfer write([&](const void* bytes, std::size_t size) {
    encoded.append(static_cast<const char*>(bytes), size);
  });
  write(module.files, module.functions);
  return encoded;
}

MirModule decode_mir_module(std::string_view encoded) {
  Transfer read([&](void* bytes, std::size_t size) {
    if (size > encoded.size()) fail("the MIR parser's answer was cut short");
    std::memcpy(bytes, encoded.data(), size);
    encoded.remove_prefix(size);
  });
  MirModule module;
  read(module.files, module.functions);
  return module;
}

}  // namespace gfxocc::machine
