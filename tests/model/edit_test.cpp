#include "model/edit.h"
#include "model/source.h"

#include <gtest/gtest.h>

namespace acclimate {
namespace {

TEST(Edits, InsertionsKeepTheirOrderAndPrecedeAReplacement) {
  EXPECT_EQ(apply_edits("abcd", {{"f", 1, 2, "X"}, {"f", 1, 0, "1"}, {"f", 4, 0, "!"}, {"f", 1, 0, "2"}}),
            "a12Xd!");
}

TEST(Edits, OverlapIsAFault) {
  EXPECT_THROW((void)apply_edits("abcd", {{"f", 0, 2, ""}, {"f", 1, 0, "x"}}), std::logic_error);
  EXPECT_THROW((void)apply_edits("abcd", {{"f", 3, 2, ""}}), std::logic_error);
}

TEST(SourceFile, KnowsItsLinesDespiteAByteOrderMark) {
  const SourceFile file{"f", "\xEF\xBB\xBF a\r\n\tb\r\n"};
  EXPECT_EQ(file.line_end(), "\r\n");
  EXPECT_EQ(file.line_start(4), 3U);
  EXPECT_EQ(file.indentation(4), " ");
  EXPECT_EQ(file.indentation(8), "\t");
}

} // namespace
} // namespace acclimate
