#pragma once

#include "analysis/context.h"
#include "model/verdict.h"

#include <stdexcept>

namespace acclimate::analysis {

/// Ends the attempt to prove a loop. `what()` is the reason that the user reads.
struct Refusal : std::runtime_error {
  Refusal(Verdict found, const std::string& reason) : std::runtime_error(reason), verdict(found) {}
  Verdict verdict;
};

/// The loop that is being judged, and how to speak of things in it.
struct Subject {
  Context& context;
  FunctionId function_id = no_id;
  const Node& loop;

  [[nodiscard]] const Function& function() const { return context.program.functions[function_id]; }

  /// "line 12", with the file if it is not the loop's, and the call that leads there.
  [[nodiscard]] std::string where(const Node& node, const Node* call = nullptr) const;
  /// The node's source text in backquotes, shortened.
  [[nodiscard]] std::string quote(const Node& node) const;
  /// "`a[i]` (line 12)"
  [[nodiscard]] std::string cite(const Access& access) const;
  [[nodiscard]] std::string name(VariableId variable) const;
};

} // namespace acclimate::analysis
