#include "render/columns/digest.hpp"

#include "render/columns/column.hpp"
#include "support/format.hpp"

namespace gfxocc {

void append_hot_code(const HotCode& hot, Buffer& out) {
  out += formatted(R"({{"is_loop":{},"unit":"{}")", hot.is_loop,
                   work_unit_names.at(static_cast<std::size_t>(hot.unit)));
  for_each_figure([&](const char* key, auto member) {
    out += formatted(R"(,"{}":)", key);
    Cell(hot.*member).append_json(out);
  });
  out += '}';
}

void append_digest(const Digest& digest, Buffer& out) {
  out += formatted(R"({{"launch":{})", digest.launch);
  if (!digest.unjudged.empty()) {
    out += R"(,"unjudged":)";
    append_json_array(digest.unjudged, out,
                      [&](AdviceCode code) { Cell(name_of(code)).append_json(out); });
  }
  for (const bool is_minor : {false, true}) {
    Cell::Words codes;
    for (const KnownFault& fault : digest.faults)
      if (fault.is_minor == is_minor) codes.push_back(name_of(fault.code));
    out += is_minor ? R"(,"minor":)" : R"(,"findings":)";
    Cell(std::move(codes)).append_json(out);
  }
  out += R"(,"hot_code":)";
  append_hot_code(digest.hot, out);
  out += '}';
}

}  // namespace gfxocc
