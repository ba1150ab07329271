#include "trial/metric.h"
#include "trial/statistics.h"

#include <gtest/gtest.h>

#include <random>

namespace acclimate::trial {
namespace {

TEST(Statistics, Median) {
  EXPECT_EQ(median({3, 1, 100}), 3);
  EXPECT_EQ(median({4, 1, 2, 100}), 3);
}

TEST(Statistics, CountsOrderingsExactly) {
  EXPECT_DOUBLE_EQ(chance_of_luck({1, 2, 3}, {4, 5, 6}), 1.0 / 20);
  EXPECT_DOUBLE_EQ(chance_of_luck({1, 2, 4}, {3, 5, 6}), 2.0 / 20);
  EXPECT_DOUBLE_EQ(chance_of_luck({1, 2, 3, 4, 8}, {5, 6, 7, 9, 10}), 7.0 / 252);
  EXPECT_DOUBLE_EQ(chance_of_luck({1, 1}, {1, 1, 1}), 1);
}

TEST(Statistics, AWinNeedsThreeRunsAndAMargin) {
  EXPECT_TRUE(beats_beyond_noise({1, 1.1, 1.2}, {2, 2.1, 2.2}));
  EXPECT_FALSE(beats_beyond_noise({1, 1.1}, {2, 2.1}));
  EXPECT_FALSE(beats_beyond_noise({1, 1.1, 2.05}, {2, 2.1, 2.2}));
  EXPECT_FALSE(beats_beyond_noise({1.000, 1.001, 1.002}, {1.010, 1.011, 1.012}));
}

TEST(Statistics, NoiseAloneRarelyWinsAndARealGainDoes) {
  std::mt19937 engine(1);
  const auto runs = [&](double seconds) {
    std::vector<double> samples(9);
    for (double& sample : samples)
      sample = seconds * (0.85 + (0.3 * static_cast<double>(engine() % 1000) / 1000));
    return samples;
  };
  int false_wins = 0;
  int true_wins = 0;
  for (int contest = 0; contest < 1000; ++contest) {
    false_wins += beats_beyond_noise(runs(1), runs(1)) ? 1 : 0;
    true_wins += beats_beyond_noise(runs(1), runs(1.3)) ? 1 : 0;
  }
  EXPECT_LT(false_wins, 30);
  EXPECT_GT(true_wins, 980);
}

TEST(Metric, ReadsTheLastMatch) {
  const Outputs outputs{{standard_output, "MFLOPS: 10.5\nL2 MFLOPS: 2e3 in 4 s\n"},
                        {standard_error, "rate 7\n"}};
  EXPECT_EQ(read_metric(outputs, std::regex("MFLOPS: (\\S+)")), 2000);
  EXPECT_EQ(read_metric(outputs, std::regex("MFLOPS")), 2000);
  EXPECT_EQ(read_metric(outputs, std::regex("rate \\d")), 7);
  EXPECT_EQ(read_metric(outputs, std::regex("score")), std::nullopt);
}

} // namespace
} // namespace acclimate::trial
