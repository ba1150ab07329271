#pragma once

#include "analysis/loop_shape.h"
#include "model/nest.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acclimate::analysis {

/// A counted loop whose header is written out in the file.
struct SourceLoop {
  const Node* node = nullptr;
  LoopShape shape;
  NestLoop text;              ///< Only what can be read off the header.
  std::size_t header_end = 0; ///< The offset after its `)`.
};

/// A statement that holds no loop.
struct Leaf {
  const Node* node = nullptr;
  SourceRange range;              ///< With its semicolon.
  std::vector<std::size_t> loops; ///< Those around it, outermost first, as positions in NestSource::loops.
};

/// A loop as nothing but headers, braces, comments and leaves.
struct NestSource {
  std::vector<SourceLoop> loops;
  std::vector<Leaf> leaves;
};

/// Absent unless the loop is counted, and its text means the same when it is moved or repeated.
[[nodiscard]] std::optional<SourceLoop> read_movable_loop(const Program& program, UnitId unit,
                                                          const Node& loop);

/// Absent if the loop is anything else, or is too large to restructure.
[[nodiscard]] std::optional<NestSource> read_nest(const Program& program, UnitId unit, const Node& root);

/// Whether the text has only blanks, comments and characters of `allowed`.
[[nodiscard]] bool is_filler(std::string_view text, std::string_view allowed);

/// New text for a part of a statement.
struct Splice {
  SourceRange range;
  std::string text;
};

/// The text of the range after the splices. Its later lines are indented relative to the first.
[[nodiscard]] std::string spliced(const Program& program, const SourceRange& range,
                                  std::vector<Splice> splices = {});

/// The expression with `image` in place of the identifier `name`.
[[nodiscard]] std::string renamed(const std::string& expression, const std::string& name,
                                  const std::string& image);

/// The expression, in parentheses unless it is sure to be one operand.
[[nodiscard]] std::string as_operand(const Unit& unit, const std::string& expression);

/// The wanted name, with a prefix if the program has it anywhere.
[[nodiscard]] std::string unused_name(const Program& program, const std::string& wanted);

} // namespace acclimate::analysis
