#pragma once

#include "analysis/context.h"

#include <span>

namespace acclimate::analysis {

/// Whether a variable's value may still be read, anywhere in the program. It errs towards yes.
class Liveness {
public:
  /// Says whether each iteration of a loop is proven to write all that it reads of a variable.
  using SetsBeforeReading = std::function<bool(FunctionId, const Node& loop, VariableId)>;

  Liveness(const Context& context, SetsBeforeReading sets_before_reading)
      : context_(context), sets_before_reading_(std::move(sets_before_reading)) {}

  /// `always_sets_first` says that each iteration writes the variable before reading it, whatever its guard
  /// gives. Otherwise the loop's own next run may be the reader.
  [[nodiscard]] bool is_read_after(FunctionId function, const Node& loop, VariableId variable,
                                   bool always_sets_first);

private:
  /// What running a piece of code does first with the variable.
  enum class Use : std::uint8_t {
    None,
    Read,
    Overwritten, ///< On every path; or the variable ends.
    Jumps,       ///< Not read, but some path skips what follows.
  };
  struct Query {
    FunctionId function = no_id;
    VariableId variable = no_id;
    bool crosses_calls = false;
  };

  Use first_use(const Query& query, const Node& node);
  Use first_use_in(const Query& query, std::span<const Node> sequence);
  Use first_use_in_loop(const Query& query, const Node& loop);
  Use use_after(const Query& query, const Node& parent, const Node& child);
  bool is_read_from(const Query& query, const Node& node);
  bool a_case_reads(const Query& query, const Node& body);
  bool stays_in_functions(VariableId variable);
  bool reads_on_entry(FunctionId function, VariableId variable);
  bool unseen_code_reads(VariableId variable);
  bool is_read_after_return(const Query& query);

  const Context& context_;
  SetsBeforeReading sets_before_reading_;
  std::map<std::pair<FunctionId, VariableId>, bool> read_on_entry_;
  std::map<std::pair<FunctionId, VariableId>, bool> read_after_return_;
  std::map<std::tuple<const Node*, VariableId, bool>, bool> switch_reads_;
  std::map<VariableId, bool> read_unseen_;
  std::map<VariableId, bool> stays_in_functions_;
};

} // namespace acclimate::analysis
