#pragma once

#include "analysis/terms.h"

namespace acclimate::analysis {

/// When something runs: the loop counters and conditions around it, outermost first.
using Path = std::vector<AtomId>;

/// A section of memory: the `size` bytes at `address`, for every value of the counters on `path`. It may be
/// touched wherever the path holds, and must be if nothing in the path or the address is unknown.
struct Access {
  bool writes = false;
  Polynomial address;
  Polynomial size;
  TypeId type = no_id; ///< no_id if it may overlap objects of any type.
  Path path;
  const Node* node = nullptr; ///< The place, or the library call.
  const Node* call = nullptr; ///< The call in the analysed code through which it happens, if any.
  bool by_name = false;       ///< The analysed code itself names a scalar variable.
  bool bookkeeping = false;   ///< A standard container's own pointer or size.
};

/// Something that keeps iterations in order, or whose effect is not known.
struct Obstacle {
  bool ordered = false;
  std::string what;
  Path path;
  const Node* node = nullptr;
  const Node* call = nullptr;
};

/// Scalars that are sure to have been assigned, each provided that the loops with these counters ran.
using SetScalars = std::map<VariableId, std::set<AtomId>>;

struct ScalarUse {
  const Node* write = nullptr;
  const Node* early_read = nullptr; ///< A read that no write is sure to precede.
  const Node* late_read = nullptr;  ///< A read that a write precedes only if the loops below ran.
  std::set<AtomId> needed_loops;
};

/// What a function or a loop does. It errs by listing too much, and by knowing too little of paths.
struct Effects {
  std::vector<Access> accesses; ///< In order of execution, apart from loops.
  std::vector<Obstacle> obstacles;
  std::map<VariableId, ScalarUse> scalars;
  std::set<VariableId> declared;        ///< Here or in a callee.
  SetScalars always_set;                ///< Scalars that every iteration assigns.
  std::set<VariableId> named_elsewhere; ///< By a callee, or by a pointer that was set before the loop.
  std::set<std::string> maths;
  std::set<Polynomial> numbers; ///< Made from addresses, by a cast, a comparison or a difference.
  bool has_own_memory = false;  ///< An iteration has arrays or other addressable storage of its own.
  bool needs_clang = false;
};

/// What callers need to know of a function, in terms of its parameters' values on entry.
struct Summary {
  Effects effects;
  std::optional<Polynomial> result;
};

/// A loop's effects, in terms of values on entry to the loop and its counter.
struct LoopEffects {
  Effects effects;
  AtomId counter = no_id;                ///< no_id if its index is changed through a pointer.
  std::size_t header_accesses = 0;       ///< How many of the first accesses the header makes.
  const Node* changing_header = nullptr; ///< A part of the header with effects, or that the body changes.
};

} // namespace acclimate::analysis
