#include "trial/reference.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <cmath>

namespace acclimate::trial {
namespace {

using testing::HasSubstr;
using testing::Optional;

Outputs printed(const std::string& text) {
  return {{standard_output, text}};
}

bool agree(const std::string& expected, const std::string& found, const Tolerance& tolerance = {}) {
  return !Reference(printed(expected), tolerance).compare(printed(found));
}

Outputs file_of(const std::vector<float>& values) {
  return {
      {"out.bin", std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float))}};
}

TEST(Text, WordsAndIntegersMatchExactly) {
  EXPECT_FALSE(agree("count 10000000\n", "count 10000001\n", {.rtol = 0.1}));
  EXPECT_FALSE(agree("id 9007199254740993\n", "id 9007199254740992\n"));
  EXPECT_FALSE(agree("SUCCESSFUL\n", "UNSUCCESSFUL\n"));
  EXPECT_FALSE(agree("hash a12e45\n", "hash a13e45\n"));
  EXPECT_FALSE(agree("version 1.2.3\n", "version 1.3.3\n"));
  EXPECT_FALSE(agree("a b\n", "a  b\n"));
  EXPECT_FALSE(agree("a\n", "a\na\n"));
  EXPECT_FALSE(agree("1 2\n", "1\n"));
}

TEST(Text, RealsMatchWithinTheToleranceOrTheirLastDigit) {
  EXPECT_TRUE(agree("x=1.2345\n", "x=1.2346\n"));
  EXPECT_FALSE(agree("x=1.2345\n", "x=1.2347\n"));
  EXPECT_TRUE(agree("9.99e-04", "1.00e-03"));
  EXPECT_TRUE(agree("1", "0.999999"));
  EXPECT_FALSE(agree("1", "0.95"));
  EXPECT_TRUE(agree("a  0.000 b", "a -0.000 b"));
  EXPECT_TRUE(agree("1.000000000", "1.000000900"));
  EXPECT_FALSE(agree("1.000000000", "1.000001100"));
  EXPECT_TRUE(agree("1.0e-9", "5.0e-9", {.atol = 1e-8}));
  EXPECT_FALSE(agree("1.2345", "1.2346", {.exact = true}));
  EXPECT_FALSE(agree("1.5", "nan", {.rtol = 1e9}));
  EXPECT_FALSE(agree("inf", "-inf"));
  EXPECT_TRUE(agree("nan", "-nan"));
}

TEST(Text, ADifferenceNamesItsLineAndField) {
  EXPECT_EQ(Reference(printed("ok\nsum =   12 of 3\n"), {}).compare(printed("ok\nsum = 13 of 3\n")),
            R"(standard output, line 2: "sum = [12] of 3" became "sum = [13] of 3")");
}

TEST(Text, PatternsRemoveWhatTheyMatchAndNoMore) {
  const Tolerance tolerance{.ignore = {std::regex("pid \\d+"), std::regex("^debug.*")}};
  EXPECT_TRUE(agree("pid 12 sum 3\ndebug a\n", "debug b\ndebug c\npid 345 sum 3\n", tolerance));
  EXPECT_FALSE(agree("pid 12 sum 3\n", "pid 345 sum 4\n", tolerance));
  EXPECT_TRUE(agree("debug" + std::string(1'000'000, 'x'), "debug" + std::string(1'000'000, 'x'), tolerance));
}

TEST(Text, AnyTextAgreesWithItselfAndNotWithAChangedInteger) {
  EXPECT_TRUE(rc::check([](const std::string& text, unsigned number) {
    RC_ASSERT(agree(text, text));
    RC_ASSERT(
        !agree(fmt::format("{} n {} \n", text, number), fmt::format("{} n {} \n", text, number + 1ULL)));
  }));
}

TEST(Clock, OnlyTheFieldsThatTellTimeAreIgnored) {
  Reference reference(printed("sum 4.25 in    0.02 s, 812.5 Mop/s\nFri Dec 25 06:20:41 2026 1798179641\n"),
                      {});
  ASSERT_EQ(
      reference.learn_clock(printed("sum 4.25 in 8.14 s, 0.0 Mop/s\nSun Feb  3 04:05:06 1991 665553906\n"),
                            printed("sum 4.25 in 8.14 s, 0.0 Mop/s\nSun Feb  3 04:05:07 1991 665553907\n")),
      std::nullopt);
  EXPECT_EQ(
      reference.compare(printed("sum 4.25 in 0.00 s, inf Mop/s\nSat Jan  2 07:00:00 2027 1798179999\n")),
      std::nullopt);
  EXPECT_NE(
      reference.compare(printed("sum 4.35 in 0.02 s, 812.5 Mop/s\nFri Dec 25 06:20:41 2026 1798179641\n")),
      std::nullopt);
  EXPECT_EQ(reference.allowances().at(0).what, "sum 4.25 in [0.02] s, [812.5] Mop/s");
}

TEST(Clock, SeededResultsAreNeverTakenForTimings) {
  for (const auto& [scripted, shifted] :
       {std::pair("pi 3.1409", "pi 3.1422"), std::pair("pi 3.1409", "pi 3.1409"),
        std::pair("pi 3.1415", "pi 3.1416")}) {
    Reference reference(printed("pi 3.1416"), {});
    EXPECT_NE(reference.learn_clock(printed(scripted), printed(shifted)), std::nullopt);
    EXPECT_TRUE(reference.allowances().empty());
  }
}

TEST(Clock, ALineThatAPatternNamesIsExcusedIfItStillChanges) {
  Reference reference(printed("process 12\nsum 3\n"), {.ignore = {std::regex("^process")}});
  ASSERT_EQ(reference.learn_clock(printed("process 13\nsum 3\n"), printed("process 14\nsum 3\n")),
            std::nullopt);
  EXPECT_EQ(reference.compare(printed("process 99\nsum 3\n")), std::nullopt);
  EXPECT_NE(reference.compare(printed("process 99\nsum 4\n")), std::nullopt);
}

TEST(Clock, BuildDatesMayDiffer) {
  Reference reference(printed("built 10:00:01, step 5\n"), {});
  reference.learn_build_dates(printed("built 10:00:09, step 6\n"));
  EXPECT_EQ(reference.compare(printed("built 11:30:00, step 5\n")), std::nullopt);
  EXPECT_NE(reference.compare(printed("built 11:30:00, step 6\n")), std::nullopt);
  const auto day = [](std::time_t ago) {
    return fmt::format("date {:%d %b %Y}", fmt::localtime(std::time(nullptr) - (ago * 86'400)));
  };
  EXPECT_TRUE(agree(day(1), day(0)));
  EXPECT_FALSE(agree(day(9), day(0)));
}

TEST(Compiler, OnlyALineWithNothingButItsVersionMayDiffer) {
  const auto agrees_after_learning = [](const std::string& own, const std::string& other) {
    Reference reference(printed(own), {});
    reference.learn_compiler(printed(other));
    return !reference.compare(printed(other));
  };
  EXPECT_TRUE(agrees_after_learning("built by 12.2.0\n", "built by Debian Clang 19.1.7 (3~deb12u1)\n"));
  EXPECT_FALSE(agrees_after_learning("12.2.0: sum 4\n", "19.1.7: sum 5\n"));
  EXPECT_FALSE(agrees_after_learning("solver 1.2.3 passed\n", "solver 1.2.3 failed\n"));
}

TEST(Noise, ResiduesMayVaryAndResultsMayNot) {
  const auto output = [](double first, double second, double zeta, double error) {
    return printed(
        fmt::format("1 {:.5e} {:.9f}\n2 {:.5e} {:.9f}\nerror {:.4e}\n", first, zeta, second, zeta, error));
  };
  Reference reference(output(2e-15, 1e-15, 17.13, 5e-16), {});
  ASSERT_EQ(reference.learn_noise(output(3e-15, 1e-15, 17.13, 5e-16)), std::nullopt);
  EXPECT_EQ(reference.compare(output(1e-15, 4e-15, 17.13, 0)), std::nullopt);
  EXPECT_NE(reference.compare(output(1e-9, 1e-15, 17.13, 5e-16)), std::nullopt);
  EXPECT_NE(reference.compare(output(2e-15, 1e-15, 17.131, 5e-16)), std::nullopt);
  EXPECT_EQ(reference.allowances().at(0).cause, Allowance::Cause::Rounding);
}

TEST(Noise, AmplifiedRoundingIsNotLearnt) {
  Reference reference(printed("x 0.318841 residual 1.00e-15\n"), {});
  EXPECT_THAT(reference.learn_noise(printed("x 0.771203 residual 3.00e-15\n")),
              Optional(HasSubstr("[0.771203]")));
  EXPECT_TRUE(reference.allowances().empty());
}

TEST(Noise, AValueCloserToWidenedSumsPasses) {
  Reference reference(printed("gosa 4.883e-04 n 3\n"), {});
  EXPECT_NE(reference.compare(printed("gosa 8.500e-04 n 3\n")), std::nullopt);
  reference.accept_closer_to(printed("gosa 8.542e-04 n 3\n"));
  EXPECT_EQ(reference.compare(printed("gosa 8.500e-04 n 3\n")), std::nullopt);
  EXPECT_NE(reference.compare_with_original(printed("gosa 8.500e-04 n 3\n")), std::nullopt);
  EXPECT_NE(reference.compare(printed("gosa 4.000e-04 n 3\n")), std::nullopt);
  EXPECT_NE(reference.compare(printed("gosa 8.500e-04 n 4\n")), std::nullopt);
}

TEST(Files, UndeclaredBinariesMatchBitForBit) {
  const Outputs original = file_of({1, 2, 300});
  const Outputs rounded = file_of({1, std::nextafter(2.0F, 3.0F), 300});
  Reference reference(original, {});
  EXPECT_THAT(reference.learn_noise(rounded), Optional(HasSubstr("out.bin differs from byte 4")));
  EXPECT_EQ(guess_real_bytes(original.at("out.bin"), rounded.at("out.bin")), 4);
  EXPECT_EQ(guess_real_bytes(original.at("out.bin"), file_of({1, 50, 300}).at("out.bin")), 0);
  EXPECT_THAT(reference.compare({}), Optional(HasSubstr("out.bin was not written")));
  EXPECT_THAT(Reference({}, {}).compare(original), Optional(HasSubstr("out.bin was written")));
}

TEST(Files, DeclaredRealsMatchWithinLearntNoise) {
  Reference reference(file_of({100, 0.001F}), {}, {{"out.bin", 4}});
  EXPECT_EQ(reference.compare(file_of({100.00001F, 0.001F})), std::nullopt);
  EXPECT_NE(reference.compare(file_of({100, 0.0012F})), std::nullopt);
  EXPECT_NE(reference.learn_noise(file_of({90, 0.001F})), std::nullopt);
  ASSERT_EQ(reference.learn_noise(file_of({100, 0.0011F})), std::nullopt);
  EXPECT_EQ(reference.compare(file_of({100, 0.0012F})), std::nullopt);
  EXPECT_THAT(reference.compare(file_of({100, 0.01F})), Optional(HasSubstr("value 1")));
  EXPECT_NE(reference.compare(file_of({100, NAN})), std::nullopt);
  EXPECT_NE(reference.compare(file_of({100})), std::nullopt);
}

} // namespace
} // namespace acclimate::trial
