#pragma once

#include "model/source.h"

#include <string>

namespace acclimate {

using LoopId = std::int32_t;

/// A loop as it stands in the source, however many translation units and instantiations share it.
struct Loop {
  std::string id; ///< Stable while the source is: `file:line:column`.
  std::string function;
  SourceRange range;     ///< From the keyword through the last `}` or `;`. `line` is the keyword's.
  SourceRange body;      ///< Likewise for the body; `file` is no_id when the body can't be wrapped in braces.
  LoopId parent = no_id; ///< The enclosing loop of the same function.
  bool innermost = true;
  /// Why text can't be put around `range` (a macro, a directive, `constexpr`); empty if it can.
  std::string fixed_because;
  /// A declaration may stand right before the loop, without new braces.
  bool admits_declaration = false;
};

} // namespace acclimate
