// Results for people, written once for both the terminal and Markdown. A Page escapes every text
// that it is given.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "render/output.hpp"

namespace gfxocc {

enum class Tone { plain, strong, faint, good, warning, bad };

enum class Fit {
  left,
  right,
  name,  ///< Left-aligned, and shortened in the middle where room is short.
};

struct Shown {
  std::string text;
  Tone tone = Tone::plain;

  Shown() = default;
  Shown(std::string content, Tone shade = Tone::plain) : text(std::move(content)), tone(shade) {}
  Shown(const char* content, Tone shade = Tone::plain) : text(content), tone(shade) {}
};

/// Labels with their values.
using Facts = std::vector<std::pair<std::string, Shown>>;

/// A labelled part of a whole.
struct Bar {
  std::string label;
  double share = 0;
  std::string figure;  ///< The share in words.
};

struct Heading {
  std::string text;
  Fit fit = Fit::left;
};

struct Table {
  std::vector<Heading> headings;
  std::vector<std::vector<Shown>> rows;
};

/// Shortens long cells and drops rows from the end until the table takes at most `bytes` as
/// Markdown.
void fit_in_markdown(Table& table, std::size_t bytes);

struct Grid;

/// In its colour, if the output has colours.
std::string painted(const Output& output, std::string_view text, Tone tone);

/// A format with blocks of its own overrides them.
class Page {
 public:
  explicit Page(const Output& output) : output_(output) {}
  Page(const Page&) = delete;
  Page& operator=(const Page&) = delete;
  virtual ~Page() = default;

  virtual void title(std::string_view text);
  virtual void section(std::string_view text);
  virtual void paragraph(std::string_view text, Tone tone = Tone::plain);
  virtual void bullets(const std::vector<std::string>& items);
  virtual void facts(const Facts& rows);
  virtual void table(const Table& table);
  /// Lines whose spacing matters.
  virtual void picture(const std::vector<Shown>& lines);
  virtual void bars(const std::vector<Bar>& rows);

  /// A text whose first place, such as `gemm.hip:40`, stands for the instruction at `address`. A
  /// line has many instructions, so a format with links must be told which one is meant.
  [[nodiscard]] virtual std::string about(std::uint64_t address, std::string text) const;
  /// The same where the place stands for the loop that starts at `address`.
  [[nodiscard]] virtual std::string about_loop(std::uint64_t address, std::string text) const;

  /// `table`, for the terminal and Markdown alone.
  void grid(const Grid& grid);

  [[nodiscard]] const Output& output() const { return output_; }

 private:
  [[nodiscard]] bool is_markdown() const { return output_.format == Format::markdown; }
  [[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent) const;
  void start_block();

  const Output& output_;
  bool needs_gap_ = false;
};

}  // namespace gfxocc
