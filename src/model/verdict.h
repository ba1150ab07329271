#pragma once

#include "model/guard.h"
#include "model/loop.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acclimate {

enum class Verdict : std::uint8_t { Parallel, Guarded, Serial, Unknown };

[[nodiscard]] std::string_view name_of(Verdict verdict);

/// How threads get copies of memory that no clause can copy: it is large, behind a pointer, or named by a
/// callee. Each copy is allocated, and handed by address to the code that uses it.
struct Scratch {
  enum class Form : std::uint8_t {
    Pointer, ///< What the variable points to.
    Array,   ///< An array whose name is only ever subscripted or passed on.
    Object,  ///< Any other variable.
  };
  Form form = Form::Array;
  std::int32_t variable = no_id;
  std::string bytes;   ///< A C expression that is valid just before the loop, once its guard has passed.
  std::string is_last; ///< A C condition that holds in the last iteration; set if `used_after` is.
  std::vector<std::int32_t> callees; ///< The functions that name it, or call one that does.
  bool operator==(const Scratch&) const = default;
};

/// A variable of which each iteration needs its own copy.
struct PrivateObject {
  std::string name;
  bool used_after = false;        ///< The last iteration's value is read after the loop.
  bool copied_in = false;         ///< A copy must start with the original's contents.
  std::optional<Scratch> scratch; ///< Absent if a clause will do.
  bool operator==(const PrivateObject&) const = default;
};

struct Reduction {
  std::string name;
  std::string operation; ///< `+`, `*`, `&`, `|`, `^`, `min`, `max`, `fmin` or `fmax`.
  int real_bytes = 0;    ///< The accumulator's size if it is floating-point, otherwise 0.
  std::string section;   ///< Such as `[0:bins]`, if the elements of an array are the accumulators.
  bool operator==(const Reduction&) const = default;
};

/// Memory that a loop may write, as C expressions that are valid just before the loop.
struct WrittenArray {
  Span span;
  int real_bytes = 0; ///< 4 or 8 if all that is written is `float` or `double`, otherwise 0.
};

/// Everything that a loop writes, apart from its reductions and private objects.
struct Footprint {
  std::vector<std::string> conditions; ///< The spans may be evaluated only if these hold, in order.
  std::vector<WrittenArray> arrays;
};

struct Hypothesis;
struct Nest;

/// What the analysis established for one loop. `parallel` and `guarded` are proven; the others only unproven.
struct LoopFinding {
  Verdict verdict = Verdict::Unknown;
  std::string reason; ///< For a "no": the line, the variable and what would unblock it.
  Guard guard;
  std::vector<PrivateObject> privates;
  std::vector<Reduction> reductions;
  std::optional<Footprint> footprint; ///< Absent when some written extent can't be expressed.
  std::vector<std::string> maths;     ///< Those of the C library that it calls, if `errno` is of no concern.
  std::optional<std::int64_t> trip_count; ///< When it is a constant.
  bool vectorisable = false;              ///< Iterations may also share one thread's SIMD lanes.
  bool uneven = false;                    ///< Inner bounds depend on the index, so iterations differ in cost.
  bool needs_clang = false;               ///< The proof read code that other compilers see differently.
  bool tested = false; ///< It is not proven: a trace of the user's cases showed no dependence.
  std::shared_ptr<const Hypothesis> hypothesis; ///< For an unknown loop that a trace could admit.
  std::shared_ptr<const Nest> nest;             ///< For the first loop of a nest that can be restructured.

  [[nodiscard]] bool safe() const {
    return verdict == Verdict::Parallel || verdict == Verdict::Guarded || tested;
  }
};

/// One finding for each of Program::loops, at the same index.
using Findings = std::vector<LoopFinding>;

} // namespace acclimate
