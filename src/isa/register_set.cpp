#include "isa/register_set.hpp"

#include "support/format.hpp"

namespace gfxocc::machine {

Registers RegisterSet::extent() const {
  const auto highest = [this](int first, int end) {
    while (end > first && word(word_of(end - 1)) == 0) end = (end - 1) / per_word * per_word;
    while (end > first && !has(end - 1)) --end;
    return end - first;
  };
  return {.vgprs = highest(first_vgpr, first_agpr),
          .agprs = highest(first_agpr, first_sgpr),
          .sgprs = highest(first_sgpr, vcc_lo)};
}

int RegisterSet::vector_end() const {
  const Registers highest = extent();
  return highest.agprs != 0 ? first_agpr + highest.agprs : highest.vgprs;
}

std::string RegisterSet::text() const {
  std::string text;
  const auto add_runs = [&](char letter, int first, int end) {
    for (int at = first; at < end; ++at) {
      if (word(word_of(at)) == 0) at += per_word - 1 - at % per_word;
      if (!has(at)) continue;
      const int start = at;
      while (at + 1 < end && has(at + 1)) ++at;
      text += start == at ? formatted(" {}{}", letter, at - first)
                          : formatted(" {}[{}:{}]", letter, start - first, at - first);
    }
  };
  add_runs('v', first_vgpr, first_agpr);
  add_runs('a', first_agpr, first_sgpr);
  add_runs('s', first_sgpr, vcc_lo);
  if (has(vcc_lo)) text += " vcc_lo";
  if (has(vcc_lo + 1)) text += " vcc_hi";
  return text.erase(0, 1);
}

}  // namespace gfxocc::machine
