// Two builds mostly name the same path, of which only the newer text is left. So lines are paired
// by what they were compiled to: in order, alike in their opcodes, and with as few changes as may
// be in how far they have moved.
#include "compare/line_pairing.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

#include <cmath>
#include <unordered_map>

#include "gfxocc/source.hpp"

namespace gfxocc {
namespace {

// A pair scores up to 1 for its likeness. One that is nothing alike is still worth a little, so a
// line that was edited in place keeps its partner.
constexpr double pair_score = 0.1;
constexpr double shift_cost = 0.45;
constexpr double first_shift_cost = 0.2;

// In longer files a line is compared only with this many around its own rank.
constexpr std::ptrdiff_t most_pairs = 1 << 20;

using Opcodes = decltype(LineProfile::opcodes);

struct Line {
  int number = 0;
  std::array<float, Opcodes().size()> weights{};  ///< Unrolling changes counts more than kinds.
};

using Files = std::map<std::string_view, std::map<int, Line>>;

Files files_of(const Kernel& kernel) {
  Files files;
  const auto add = [&](const Location& location) -> Line& {
    Line& line = files[location.file->path][location.line];
    line.number = location.line;
    return line;
  };
  for (const LineProfile& profile : *kernel.line_profiles)
    std::ranges::transform(profile.opcodes, add(profile.location).weights.begin(),
                           [](int count) { return std::log1p(static_cast<float>(count)); });
  // The lines of callees have no profile.
  for (const LiveGroup& group : kernel.pressure->live_from)
    if (group.location.file) add(group.location);
  for (const Spill& spill : spills_of(kernel))
    if (spill.location.file) add(spill.location);
  return files;
}

double likeness(const Line& left, const Line& right) {
  double shared = 0;
  double all = 0;
  for (const auto& [first, second] : llvm::zip(left.weights, right.weights)) {
    shared += std::min(first, second);
    all += std::max(first, second);
  }
  return all > 0 ? shared / all : 0.5;
}

/// The best list of pairs that ends with this one.
struct Chain {
  double score = 0;
  int before = 0;
  int after = 0;
  std::size_t previous = 0;  ///< The empty chain is the first.
};

std::vector<std::pair<int, int>> align(const std::vector<Line>& before,
                                       const std::vector<Line>& after) {
  const std::ptrdiff_t reach = std::max<std::ptrdiff_t>(most_pairs / std::ssize(before) / 2, 8);
  std::vector<Chain> chains(1);
  const auto better = [&](std::size_t left, std::size_t right) {
    return chains[right].score > chains[left].score ? right : left;
  };
  std::vector<std::size_t> best_at(after.size());  // By the line that it ends with.
  std::unordered_map<int, std::size_t> best_with_shift;
  std::size_t best_of_all = 0;
  for (std::ptrdiff_t row = 0; row < std::ssize(before); ++row) {
    const std::ptrdiff_t middle = row * std::ssize(after) / std::ssize(before);
    const std::ptrdiff_t end = std::min(middle + reach, std::ssize(after));
    std::size_t best_earlier = 0;
    for (auto column = std::max<std::ptrdiff_t>(middle - reach, 0); column < end; ++column) {
      const int shift = after[column].number - before[row].number;
      std::size_t& unshifted = best_with_shift[shift];
      Chain chain{shift == 0 ? 0 : -first_shift_cost, before[row].number, after[column].number};
      for (const auto& [previous, cost] : {std::pair(unshifted, 0.0), {best_earlier, shift_cost}})
        if (previous != 0 && chains[previous].score - cost > chain.score)
          std::tie(chain.score, chain.previous) =
              std::pair(chains[previous].score - cost, previous);
      chain.score += pair_score + likeness(before[row], after[column]);
      chains.push_back(chain);
      unshifted = chains.size() - 1;
      best_earlier = better(best_earlier, best_at[column]);
      best_at[column] = better(best_at[column], unshifted);
      best_of_all = better(best_of_all, unshifted);
    }
  }
  std::vector<std::pair<int, int>> pairs;
  for (std::size_t at = best_of_all; at != 0; at = chains[at].previous)
    pairs.emplace_back(chains[at].before, chains[at].after);
  return pairs;
}

std::vector<Line> take(Files& files, std::string_view path) {
  std::vector<Line> lines;
  for (const auto& [number, line] : files.at(path)) lines.push_back(line);
  files.erase(path);
  return lines;
}

}  // namespace

std::map<LineKey, LineKey> pair_lines(const Kernel& before, const Kernel& after) {
  Files old_files = files_of(before);
  Files new_files = files_of(after);
  std::map<LineKey, LineKey> pairs;
  const auto pair_files = [&](std::string_view old_path, std::string_view new_path) {
    for (const auto& [from, to] : align(take(old_files, old_path), take(new_files, new_path)))
      pairs[{old_path, from}] = {new_path, to};
  };
  const auto pair_by = [&](auto name_of) {
    std::map<llvm::StringRef, std::string_view> new_paths;
    for (const auto& [path, lines] : new_files) new_paths.emplace(name_of(path), path);
    for (const std::string_view path : llvm::to_vector(llvm::make_first_range(old_files)))
      if (const auto partner = new_paths.extract(name_of(path))) pair_files(path, partner.mapped());
  };
  // The builds may be of two checkouts, or of a file and its edited copy.
  pair_by([](llvm::StringRef path) { return path; });
  pair_by([](llvm::StringRef path) { return llvm::sys::path::filename(path); });
  if (old_files.size() == 1 && new_files.size() == 1)
    pair_files(old_files.begin()->first, new_files.begin()->first);
  return pairs;
}

}  // namespace gfxocc
