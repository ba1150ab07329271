#include "transform/row_text.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

namespace acclimate::transform {
namespace {

/// Its names are long so that no macro of the user's has them.
constexpr const char* functions = R"(#ifndef ACCLIMATE_NOTE
/* Collects the memory that iterations reach through row pointers, to see that none writes another's. */
struct acclimate_row { long row_begin, row_end, row_user; int row_written; };
struct acclimate_rows {
  struct acclimate_row *rows_seen;
  long rows_count, rows_room, rows_user, rows_low, rows_high, rows_last[128];
};
/* Writes are noted first, so that a read outside all of them can be passed over. */
#define ACCLIMATE_NOTE(access, written, a, a0, a1) \
  if (written || (ACCLIMATE_AT(a, a0) < acclimate_noted_rows.rows_high && \
                  ACCLIMATE_AT(a, a1) > acclimate_noted_rows.rows_low)) \
    acclimate_note(&acclimate_noted_rows, access, written, ACCLIMATE_AT(a, a0), ACCLIMATE_AT(a, a1))
static __inline__ void acclimate_note(struct acclimate_rows *rows_, int access_, int written_, long begin_, long end_) {
  struct acclimate_row *row_;
  if (begin_ >= end_ || rows_->rows_room < 0) return;
  if (written_ && (rows_->rows_count == 0 || begin_ < rows_->rows_low)) rows_->rows_low = begin_;
  if (written_ && end_ > rows_->rows_high) rows_->rows_high = end_;
  if (rows_->rows_last[access_] > 0) { /* Rows that were allocated in order make one entry. */
    row_ = &rows_->rows_seen[rows_->rows_last[access_] - 1];
    if (row_->row_user == rows_->rows_user && begin_ >= row_->row_begin && begin_ - row_->row_end <= 64) {
      if (end_ > row_->row_end) row_->row_end = end_;
      return;
    }
  }
  if (rows_->rows_count == rows_->rows_room) {
    row_ = (struct acclimate_row *)__builtin_realloc(
      rows_->rows_seen, (unsigned long)(2 * rows_->rows_room + 256) * sizeof *row_);
    rows_->rows_room = row_ ? 2 * rows_->rows_room + 256 : -1;
    if (!row_) return;
    rows_->rows_seen = row_;
  }
  row_ = &rows_->rows_seen[rows_->rows_count];
  rows_->rows_last[access_] = ++rows_->rows_count;
  row_->row_begin = begin_, row_->row_end = end_, row_->row_user = rows_->rows_user, row_->row_written = written_;
}
static __inline__ int acclimate_rows_apart(struct acclimate_rows *rows_) {
  struct acclimate_row *seen_ = rows_->rows_seen, row_, written_ = {0, 0, 0, 0}, furthest_ = {0, 0, 0, 0};
  long gap_ = 1, at_, to_, other_end_ = 0; /* How far those of other users than the furthest's reach. */
  int apart_ = rows_->rows_room >= 0;
  while (gap_ < rows_->rows_count / 3) gap_ = 3 * gap_ + 1;
  for (; gap_ > 0; gap_ /= 3)
    for (at_ = gap_; at_ < rows_->rows_count; at_++) {
      for (row_ = seen_[to_ = at_]; to_ >= gap_ && seen_[to_ - gap_].row_begin > row_.row_begin; to_ -= gap_)
        seen_[to_] = seen_[to_ - gap_];
      seen_[to_] = row_;
    }
  for (at_ = 0; apart_ && at_ < rows_->rows_count; at_++) {
    row_ = seen_[at_];
    to_ = row_.row_user == furthest_.row_user ? other_end_ : furthest_.row_end;
    apart_ = !(row_.row_written && row_.row_begin < to_) &&
             !(row_.row_begin < written_.row_end && row_.row_user != written_.row_user);
    if (row_.row_written && row_.row_end > written_.row_end) written_ = row_;
    if (row_.row_end > furthest_.row_end) other_end_ = to_, furthest_ = row_;
    else if (row_.row_user != furthest_.row_user && row_.row_end > other_end_) other_end_ = row_.row_end;
  }
  __builtin_free(seen_);
  return apart_;
}
#endif)";

/// Touches that have the same steps share one nest.
Lines notes(std::vector<Touch> touches, int& number, const Layout& layout) {
  std::ranges::stable_sort(touches, {}, &Touch::steps);
  Lines lines;
  for (auto touch = touches.begin(); touch != touches.end();) {
    const std::vector<std::string> steps = touch->steps;
    std::string depth;
    for (const std::string& step : steps) {
      lines.push_back(depth + step + (&step == &steps.back() ? " {" : ""));
      depth += layout.step();
    }
    for (; touch != touches.end() && touch->steps == steps; ++touch)
      lines.push_back(fmt::format("{}ACCLIMATE_NOTE({}, {:d}, {}, {}, {});", depth, number++, touch->writes,
                                  touch->span.pointer, touch->span.begin, touch->span.end));
    if (!steps.empty())
      lines.push_back(depth.substr(layout.step().size()) + "}");
  }
  return lines;
}

} // namespace

Lines row_functions() {
  Lines lines;
  std::istringstream text(functions);
  for (std::string line; std::getline(text, line);)
    lines.push_back(line);
  return lines;
}

/// All common reads count as one user, and so do all common writes. Iterations are users from 1 up.
Lines row_statements(const RowCheck& check, const std::string& flag, const Layout& layout) {
  constexpr const char* user = "acclimate_noted_rows.rows_user";
  Lines lines{"struct acclimate_rows acclimate_noted_rows = {0, 0, 0, 0, 0, 0, {0}};"};
  int number = 0;
  for (const bool writes : {true, false}) {
    const auto notes_of = [&](std::vector<Touch> touches) {
      std::erase_if(touches, [&](const Touch& touch) { return touch.writes != writes; });
      return notes(std::move(touches), number, layout);
    };
    if (const Lines common = notes_of(check.common); !common.empty()) {
      lines.push_back(fmt::format("{} = {};", user, writes ? -2 : -1));
      append(lines, common);
    }
    if (const Lines each = notes_of(check.each); !each.empty()) {
      append(lines, {fmt::format("{} = 0;", user), check.loop + " {", layout.step() + user + "++;"});
      append(lines, each, layout.step());
      lines.emplace_back("}");
    }
  }
  lines.push_back(flag + " = acclimate_rows_apart(&acclimate_noted_rows);");
  return lines;
}

} // namespace acclimate::transform
