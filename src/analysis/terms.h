#pragma once

#include "analysis/origins.h"
#include "analysis/polynomial.h"

#include <deque>
#include <functional>

namespace acclimate::analysis {

/// Each kind lists its operands in brackets.
enum class AtomKind : std::uint8_t {
  // Fixed while the analysed code runs.
  Entry,   ///< The value of `variable` on entry.
  Address, ///< The address of `variable`.
  Named,   ///< The macro or constant `text`, which is `value` today.
  Spelled, ///< The source expression `text`.
  Cell,    ///< [address]: memory that the loop is taken not to change. `value` is as for Read.

  // Different at each execution. Two of these are never the same atom.
  Counter, ///< [first, last, step, proviso]: a loop index that counts in the direction `value`.
  Read,    ///< [address]; `value` is 1 if it gives a container's size or its own storage.
  Fresh,   ///< Memory that the analysed code creates.
  Unknown,

  // Functions of their operands.
  Number,    ///< [pointer] as an integer.
  Wrap,      ///< [value] converted to `type`.
  Checked,   ///< [value] if `type` can hold it; otherwise anything.
  Divide,    ///< [left, right], rounding to zero.
  Remainder, ///< [left, right]
  Bits,      ///< [left, right] under the operator `text`.
  Min,
  Max,
  Select, ///< [condition, value, value]

  // Conditions, worth 0 or 1.
  AtLeastZero,
  IsZero,
  NonZero,
  And,
  Or,
};

struct Atom {
  AtomKind kind = AtomKind::Unknown;
  TypeId type = no_id;
  VariableId variable = no_id;
  UnitId unit = no_id; ///< Of a Named atom: where its name has this meaning.
  std::int64_t value = 0;
  std::string text;
  std::vector<Polynomial> operands;
  bool is_pointer = false;
  Targets targets; ///< What a pointer may point to.

  // Derived by Terms.
  bool varies = false;  ///< It, or something within it, differs between executions.
  std::size_t size = 1; ///< The number of atoms when written out in full.

  [[nodiscard]] bool is(AtomKind other) const { return kind == other; }
  [[nodiscard]] bool is_unique() const { return kind >= AtomKind::Counter && kind <= AtomKind::Unknown; }
  [[nodiscard]] bool is_condition() const { return kind >= AtomKind::AtLeastZero; }
};

/// A closed range that saturates well outside 64 bits.
struct Interval {
  __int128 low = 0;
  __int128 high = 0;
  [[nodiscard]] bool holds(const Interval& other) const { return low <= other.low && other.high <= high; }
};

/// A pointer as the atom that it derives from and a distance in bytes.
struct Location {
  AtomId base = no_id;
  Polynomial offset;
};

/// Makes and owns symbolic values: polynomials over atoms. Equal expressions give equal values.
///
/// Values are mathematical integers. A 64-bit unsigned value is held as the signed one with the same bits,
/// which is exact for addresses; it passes through a Checked atom wherever its order matters.
class Terms {
public:
  explicit Terms(const Program& program) : program_(program) {}

  [[nodiscard]] const Atom& operator[](AtomId id) const { return atoms_[id]; }

  /// The atom, or something simpler that equals it.
  Polynomial make(Atom atom);
  Polynomial make(AtomKind kind, std::vector<Polynomial> operands, TypeId type = no_id);
  Polynomial unknown(TypeId type = no_id, Targets targets = {Origins::outside});

  /// 1 if the value is not zero, otherwise 0.
  Polynomial truth(const Polynomial& value);
  Polynomial negation(const Polynomial& condition);

  [[nodiscard]] bool varies(const Polynomial& value) const;
  [[nodiscard]] bool any_atom(const Polynomial& value, const std::function<bool(AtomId)>& test) const;
  [[nodiscard]] std::optional<Location> locate(const Polynomial& pointer) const;

  /// What the types alone say. `floors` gives known lower bounds of atoms.
  [[nodiscard]] Interval interval(const Polynomial& value,
                                  const std::map<AtomId, std::int64_t>& floors = {}) const;
  [[nodiscard]] Interval interval_of_type(TypeId type) const;
  [[nodiscard]] bool is_unsigned_word(TypeId type) const {
    return type != no_id && !program_.types[type].is_signed &&
           program_.types[type].size == sizeof(std::int64_t);
  }

private:
  std::optional<Polynomial> fold(const Atom& atom);
  std::optional<Polynomial> fold_conversion(const Atom& atom);
  std::optional<Polynomial> fold_select(const Atom& atom);
  std::optional<Polynomial> fold_condition(const Atom& atom);
  [[nodiscard]] Interval interval_of(const Atom& atom) const;

  using Key =
      std::tuple<AtomKind, TypeId, VariableId, UnitId, std::int64_t, std::string, std::vector<Polynomial>>;

  const Program& program_;
  std::deque<Atom> atoms_;
  std::map<Key, AtomId> known_;
};

/// Rewrites values, giving each atom one image. `rule` sees an atom with its operands already rewritten, and
/// may give its image; otherwise it is made anew, so a unique atom gets a unique copy.
class Substitution {
public:
  using Rule = std::function<std::optional<Polynomial>(AtomId original, const Atom& rewritten)>;

  explicit Substitution(Terms& terms, Rule rule = {}) : terms_(terms), rule_(std::move(rule)) {}

  void set(AtomId atom, Polynomial image) { images_[atom] = std::move(image); }
  Polynomial operator()(const Polynomial& value);

private:
  const Polynomial& image(AtomId id);

  Terms& terms_;
  Rule rule_;
  std::map<AtomId, Polynomial> images_;
};

/// The value with today's numbers in place of the names of constants.
[[nodiscard]] Polynomial with_present_values(Terms& terms, const Polynomial& value);

} // namespace acclimate::analysis
