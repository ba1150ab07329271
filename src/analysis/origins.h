#pragma once

#include "analysis/survey.h"

#include <deque>
#include <optional>

namespace acclimate::analysis {

using ObjectId = std::int32_t;

/// Memory objects, in ascending order.
using Targets = std::vector<ObjectId>;

[[nodiscard]] Targets united(const Targets& first, const Targets& second);

/// Where pointers come from, over the whole program, regardless of the order of statements and of which
/// member of an object holds them. It errs by naming too many objects.
///
/// A function or variable that other files can name may get new users after the patch is merged, so its
/// pointers may always point `outside` too.
class Origins {
public:
  /// Any memory that code outside the analysis can reach.
  static constexpr ObjectId outside = 0;
  /// String literals, and what a null pointer points to. Never written.
  static constexpr ObjectId literal = 1;

  Origins(const Program& program, const Survey& survey);

  [[nodiscard]] static ObjectId object_of(VariableId variable) { return variable + 2; }
  /// no_id if the object is no variable.
  [[nodiscard]] VariableId variable_of(ObjectId object) const;

  /// What a value may point to. Never empty.
  [[nodiscard]] Targets of_value(const Node& value);
  [[nodiscard]] Targets of_place(const Node& node) { return place(node); }
  [[nodiscard]] Targets held_by(VariableId variable);

  [[nodiscard]] bool may_overlap(const Targets& first, const Targets& second) const;
  /// Whether they overlap in an object of today's program, rather than only through `outside`.
  [[nodiscard]] bool share_object(const Targets& first, const Targets& second) const;

  /// Whether every pointer to the variable lives in a parameter or local of a function that does not name it,
  /// so that it is reached only during statements that do.
  [[nodiscard]] bool is_contained(VariableId variable) const;

private:
  struct Object {
    /// Each call of a function that only wraps an allocation gives an object of its own, a part of `whole`.
    ObjectId whole = no_id;
    bool escaped = false;
    Targets contents;
    std::vector<std::size_t> readers; ///< The flows to repeat when the contents grow.
    std::vector<ObjectId> holders;
  };
  struct Flow {
    const Node* node = nullptr;
    FunctionId function = no_id;
    bool queued = true;
  };

  void collect(const Node& tree, FunctionId function);
  void open_to_outside();
  void apply(const Flow& flow);
  void apply_call(const Node& call);
  Targets value(const Node& node);
  Targets result(const Node& call);
  Targets place(const Node& node);
  Targets contents(const Targets& objects);
  void store(const Targets& objects, const Targets& stored);
  void escape(const Targets& objects);

  const Node* wrapped_allocation(FunctionId id);
  bool allocates(const Node& node);
  ObjectId object_made_by(const Node& node);
  [[nodiscard]] ObjectId result_of(FunctionId id) const {
    return object_of(static_cast<VariableId>(program_.variables.size())) + id;
  }
  [[nodiscard]] ObjectId root(ObjectId object) const;
  [[nodiscard]] bool may_smuggle_pointer(const Node& place) const;

  const Program& program_;
  const Survey& survey_;
  std::deque<Object> objects_;
  std::unordered_map<const Node*, ObjectId> made_;
  std::map<FunctionId, const Node*> wrappers_;

  std::vector<Flow> flows_;
  std::deque<std::size_t> queue_;
  std::optional<std::size_t> current_;
};

} // namespace acclimate::analysis
