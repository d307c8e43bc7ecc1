// Host objects, libraries and programs, as ELF, PE or COFF.
#include <llvm/Object/COFF.h>

#include "read/containers/containers.hpp"
#include "read/refusals.hpp"
#include "support/input_error.hpp"

namespace gfxocc {
namespace {

void open_sections(const Part& host, std::span<const Section> sections, Contents& contents) {
  // PE cuts section names to eight characters.
  const auto is_one_of = [](const Section& section, std::initializer_list<std::string_view> names) {
    return llvm::is_contained(names, section.name);
  };
  const bool kernels_moved_out = llvm::any_of(sections, [&](const Section& section) {
    return is_one_of(section, {".rocm_kpack_ref", ".kpackrf"});
  });

  for (const Section& section : sections) {
    const Part part{host.bytes.within(section.bytes),
                    host.place.inside(section.name, Role::promised)};
    if (is_one_of(section, {".rocm_kpack_ref", ".kpackrf"})) {
      follow_kpack_reference(host.place, section.bytes, contents);
    } else if (is_one_of(section, {".hip_fatbin", ".hip_fat", ".llvm.offloading", ".llvm.of"})) {
      if (!kernels_moved_out) open_bundles(part, contents);
    } else if (section.name.starts_with(bundle_magic)) {
      if (!section.name.substr(bundle_magic.size()).starts_with("host-"))
        contents.add(part.place, part.bytes);
    } else if (is_one_of(section, {".nv_fatbin", ".nv_fatb", "__nv_relfatbin"})) {
      contents.why_empty = refusals::nvidia;
    } else if (section.is_data) {
      open_embedded(part, contents);
    }
  }
}

}  // namespace

void open_host_elf(const Part& part, Contents& contents) {
  open_sections(part, Elf(part.bytes).sections(), contents);
}

void open_coff(const Part& part, Contents& contents) {
  const auto file =
      require(llvm::object::COFFObjectFile::create(llvm::MemoryBufferRef(part.bytes.view(), "")),
              "the COFF header");
  std::vector<Section> sections;
  for (const llvm::object::SectionRef& section : file->sections())
    sections.push_back({require(section.getName(), "a section name"),
                        require(section.getContents(), "a COFF section"), section.isData()});
  open_sections(part, sections, contents);
}

}  // namespace gfxocc
