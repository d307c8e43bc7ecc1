// The kinds of value that options take.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "gfxocc/advise.hpp"
#include "gfxocc/sweep.hpp"
#include "support/bounds.hpp"
#include "support/format.hpp"
#include "support/numbers.hpp"

namespace gfxocc::cli {

template <class Value>
using Choices = std::vector<std::pair<std::string, Value>>;

/// A kind of value: its name in the help, what a wrong one is told, and how it is read.
template <class Value>
struct Kind {
  std::string name;
  std::string expected;
  std::function<std::optional<Value>(const std::string&)> parse;
};

inline Kind<std::string> text(std::string name) {
  return {std::move(name), "", [](const std::string& value) { return value; }};
}

/// An unset variable in a script must not pass for leaving the option out.
inline Kind<std::string> path(std::string name, std::string expected = "a path") {
  return {std::move(name), std::move(expected), [](const std::string& value) {
            return value.empty() ? std::nullopt : std::optional(value);
          }};
}

/// Commas part a list, unless they belong to one name, as in lspci's "Devices, Inc."
inline Kind<std::vector<std::string>> devices() {
  return {"TARGET", "", [](const std::string& value) {
            try {
              std::vector<std::string> names;
              for (const llvm::StringRef name : llvm::split(value, ','))
                if (!name.trim().empty()) parse_device(names.emplace_back(name.trim()));
              return names.empty() ? std::vector{value} : names;
            } catch (const UsageError&) {
              if (value.find(", ") == std::string::npos) throw;
              return std::vector{value};
            }
          }};
}

inline Kind<int> number(int least, int most = 1 << 20) {
  return {"N", formatted("a whole number from {} to {}", least, most), [=](llvm::StringRef value) {
            int parsed = 0;
            const bool valid = !value.getAsInteger(10, parsed) && parsed >= least && parsed <= most;
            return valid ? std::optional(parsed) : std::nullopt;
          }};
}

inline Kind<ByteCount> size() { return {"SIZE", "a size such as 32768, 32k or 32KiB", parse_size}; }

inline Kind<Range> range(const std::string& separator) {
  const std::string name = formatted("N|MIN{}MAX", separator);
  return {name, name + ", from 1 up",
          [=](const std::string& value) { return parse_range(value, separator); }};
}

using Workgroup = std::pair<int, std::optional<Shape>>;

inline Kind<Workgroup> workgroup() {
  return {"N|XxY[xZ]", number(1).expected + ", or a shape such as 32x8",
          [](const std::string& value) -> std::optional<Workgroup> {
            if (const auto shape = parse_shape(value, largest_workgroup_size))
              return Workgroup(shape->size(), shape);
            if (const auto size = number(1).parse(value)) return Workgroup(*size, std::nullopt);
            return std::nullopt;
          }};
}

/// A shape stands for its size.
inline Kind<Range> workgroup_range() {
  Kind<Range> kind = range(":");
  kind.parse = [parse = kind.parse](const std::string& value) {
    const auto shape = parse_shape(value, largest_workgroup_size);
    return shape ? Range{shape->size(), shape->size()} : parse(value);
  };
  return kind;
}

/// As in the attribute, a single number is a minimum with no maximum.
inline Kind<Range> waves_per_eu() {
  return {"MIN[,MAX]", "MIN or MIN,MAX, from 1 up", [](const std::string& value) {
            std::optional<Range> waves = parse_range(value, ",");
            if (waves && value.find(',') == std::string::npos) waves->max = 0;
            return waves;
          }};
}

inline Kind<double> waves_per_simd() {
  return {"N", "a number of waves such as 4 or 1.5", [](llvm::StringRef value) {
            double waves = 0;
            return !value.getAsDouble(waves) && waves >= 0 ? std::optional(waves) : std::nullopt;
          }};
}

inline Kind<ArgumentValue> argument_value() {
  return {"NAME=N", "an argument's name or position with a whole number, such as ld=4096 or 2=4096",
          [](llvm::StringRef text) -> std::optional<ArgumentValue> {
            const auto [name, number] = text.split('=');
            ArgumentValue parsed{name.trim().str()};
            const unsigned radix = number.contains_insensitive("0x") ? 0 : 10;
            if (parsed.argument.empty() || number.trim().getAsInteger(radix, parsed.value))
              return std::nullopt;
            return parsed;
          }};
}

inline Kind<Axis> axis() {
  return {"NAME=A,B,...", "a name with values, such as TM=4,8",
          [](llvm::StringRef value) -> std::optional<Axis> {
            const auto [name, values] = value.split('=');
            if (name.empty() || values.empty()) return std::nullopt;
            Axis parsed{name.str()};
            for (const llvm::StringRef each : llvm::split(values, ','))
              parsed.values.push_back(each.str());
            return parsed;
          }};
}

template <class Value>
Kind<Value> one_of(const Choices<Value>& choices) {
  const std::string names = llvm::join(llvm::make_first_range(choices), "|");
  return {names, "one of " + names, [=](llvm::StringRef value) -> std::optional<Value> {
            for (const auto& [name, choice] : choices)
              if (value.equals_insensitive(name)) return choice;
            return std::nullopt;
          }};
}

/// The codes of advice, after `choices`. There are too many to list in the help, so only a wrong
/// one is told them.
template <class Value = std::string>
Kind<Value> advice_code(std::string name = "CODE", Choices<Value> choices = {}) {
  for (const AdviceKind& each : advice_kinds)
    choices.emplace_back(each.name, std::string(each.name));
  Kind<Value> kind = one_of(choices);
  kind.name = std::move(name);
  return kind;
}

}  // namespace gfxocc::cli
