#include <cmath>
#include <numeric>

#include "base/random.hpp"
#include "models/linear/logistic.hpp"
#include "stats/randomness.hpp"
#include "stats/shares.hpp"
#include "support.hpp"

namespace doxa {
namespace {

// Rows of two classes, and a model that is informative but overstates class 1.
struct Population {
  Population(std::size_t rows, double prevalence, std::uint64_t seed) {
    Random random(seed);
    for (std::size_t row = 0; row < rows; ++row) {
      truth.push_back(random.uniform() < prevalence ? 1 : 0);
      const auto belief = static_cast<float>(0.1 + 0.35 * truth.back() + 0.5 * random.uniform());
      beliefs.values.insert(beliefs.values.end(), {1 - belief, belief});
    }
  }

  [[nodiscard]] double share() const {
    return std::accumulate(truth.begin(), truth.end(), 0.0) / static_cast<double>(truth.size());
  }

  [[nodiscard]] PartShares estimate(const std::vector<Draw>& draws) const {
    return estimate_shares(beliefs, draws, std::vector<PartId>(truth.size(), 0), 1)[0];
  }

  // `change(draw)` returns false to drop it.
  template <typename Change>
  [[nodiscard]] double coverage(double rate, Change change) const {
    constexpr int rounds = 1000;
    int covered = 0;
    for (int round = 0; round < rounds; ++round) {
      Random random(11, round);
      std::vector<Draw> draws;
      for (std::size_t row = 0; row < truth.size(); ++row) {
        Draw draw{row, truth[row]};
        if (random.uniform() < rate && change(draw, random)) draws.push_back(draw);
      }
      const Interval interval = estimate(draws).shares[1].interval();
      covered += interval.low <= share() && share() <= interval.high ? 1 : 0;
    }
    return static_cast<double>(covered) / rounds;
  }

  std::vector<ClassId> truth;
  Beliefs beliefs{2, {}};
};

bool keep(Draw&, Random&) { return true; }

TEST(Shares, FollowThePublishedFormula) {
  const Population population(2000, 0.3, 1);
  constexpr double n = 200;
  constexpr double others = 1800;
  std::vector<Draw> draws;
  double y = 0;
  double f = 0;
  double yf = 0;
  double ff = 0;
  double f_others = 0;
  for (std::size_t row = 0; row < 2000; ++row) {
    const double belief = population.beliefs.of(row, 1);
    if (row >= 200) {
      f_others += belief / others;
      continue;
    }
    draws.push_back({row, population.truth[row]});
    y += population.truth[row] / n;
    f += belief / n;
    yf += population.truth[row] * belief / n;
    ff += belief * belief / n;
  }
  const double lambda = std::clamp((yf - y * f) / ((1 + n / others) * (ff - f * f)), 0.0, 1.0);
  const PartShares part = population.estimate(draws);
  EXPECT_NEAR(part.shares[1].estimate, lambda * f_others + y - lambda * f, 1e-6);
  EXPECT_NEAR(part.shares[0].estimate + part.shares[1].estimate, 1, 1e-12);
  EXPECT_GT(part.shares[1].least.size, 1.3 * n);
}

TEST(Shares, CoverTheTruthWithFewLabelsOrARareClass) {
  EXPECT_THAT(Population(6000, 0.3, 2).coverage(0.05, keep),
              testing::AllOf(testing::Ge(0.93), testing::Le(0.98)));
  EXPECT_GE(Population(6000, 0.3, 3).coverage(0.004, keep), 0.93);
  EXPECT_GE(Population(6000, 0.01, 4).coverage(0.05, keep), 0.93);
  EXPECT_GE(Population(6000, 0.005, 5).coverage(0.006, keep), 0.93);
}

TEST(Shares, WeightsUndoUnequalSampling) {
  const Population population(6000, 0.3, 6);
  const auto thinned = [&](double weight) {
    return population.coverage(0.1, [&](Draw& draw, Random& random) {
      if (draw.label == 1) return true;
      draw.weight = weight;
      return random.below(3) == 0;
    });
  };
  EXPECT_GE(thinned(3), 0.93);
  EXPECT_LT(thinned(1), 0.1);
}

TEST(Shares, SkippedRowsGetWorstCaseBounds) {
  EXPECT_GE(Population(6000, 0.3, 7)
                .coverage(0.05,
                          [](Draw& draw, Random& random) {
                            if (draw.label == 1 && random.below(2) == 0) draw.label = no_class;
                            return true;
                          }),
            0.93);
}

TEST(Shares, ShuffledGroupsRarelyDiffer) {
  const Population population(3000, 0.3, 8);
  int alarms = 0;
  for (int round = 0; round < 300; ++round) {
    Random random(9, round);
    std::vector<PartId> groups;
    std::vector<Draw> draws;
    for (std::size_t row = 0; row < 3000; ++row) {
      groups.push_back(static_cast<PartId>(random.below(6)));
      if (random.below(10) == 0) draws.push_back({row, population.truth[row]});
    }
    const Differences found = compare_parts(estimate_shares(population.beliefs, draws, groups, 6),
                                            population.estimate(draws));
    ASSERT_EQ(found.all.size(), 15);
    alarms += std::ranges::any_of(found.all, &Difference::is_clear) ? 1 : 0;
  }
  EXPECT_LE(alarms, 15);
}

// Newcombe (1998), Statistics in Medicine 17: 81/263, and 56/70 against 48/80.
TEST(Intervals, MatchPublishedExamples) {
  const Interval wilson = wilson_interval({81.0 / 263, 263}, 0.05);
  EXPECT_NEAR(wilson.low, 0.2553, 5e-5);
  EXPECT_NEAR(wilson.high, 0.3662, 5e-5);
  const Interval difference = newcombe_interval(0.8, wilson_interval({0.8, 70}, 0.05), 0.6,
                                                wilson_interval({0.6, 80}, 0.05));
  EXPECT_NEAR(difference.low, 0.0524, 5e-5);
  EXPECT_NEAR(difference.high, 0.3339, 5e-5);
}

TEST(Randomness, TestsKeepTheirLevelAndFindABlock) {
  int alarms = 0;
  for (int round = 0; round < 500; ++round) {
    Random random(12, round);
    std::array<std::vector<double>, 2> numbers;
    std::array<std::vector<double>, 2> counts{std::vector<double>(40), std::vector<double>(40)};
    for (int row = 0; row < 1000; ++row) {
      const std::size_t side = random.below(10) == 0 ? 0 : 1;
      numbers[side].push_back(row % 50);
      ++counts[side][random.below(1 + random.below(40))];
    }
    alarms += (compare_numbers(numbers[0], numbers[1]) < 0.01 ? 1 : 0) +
              (compare_counts(counts[0], counts[1]) < 0.01 ? 1 : 0);
  }
  EXPECT_LE(alarms, 18);
  EXPECT_LT(compare_numbers({1, 2, 3, 4, 5, 6, 7, 8}, std::vector<double>(100, 9)), 1e-4);
  EXPECT_LT(compare_counts(std::vector{60.0, 0.0}, std::vector{440.0, 500.0}), 1e-4);
}

// At the minimum, the penalty's gradient cancels the loss's.
TEST(Logistic, ReachesTheMinimumOfItsObjective) {
  constexpr std::size_t rows = 400;
  constexpr std::size_t columns = 20;
  for (const std::size_t classes : {2, 3, 5}) {
    const SparseMatrix matrix(rows, columns, [](std::size_t, std::size_t) {
      return [](std::size_t row, SparseRow& out) {
        Random random(1, row);
        for (std::uint32_t column = row % 5; column < columns; column += 1 + random.below(6))
          out.push_back({column, static_cast<float>(random.uniform())});
      };
    });
    std::vector<float> targets(rows * classes);
    std::vector<float> row_weights;
    for (std::size_t row = 0; row < rows; ++row) {
      targets[row * classes + (row % 5 + (row % 7 == 0 ? 1 : 0)) % classes] = 1;
      row_weights.push_back(row % 2 == 0 ? 1 : 2);
    }
    const LinearWeights fitted = fit_logistic(matrix, targets, row_weights,
                                              {.c = 2, .tolerance = 1e-10, .max_epochs = 2000});
    std::vector<double> gradient(
        fitted.by_feature.begin(),
        fitted.by_feature.begin() + static_cast<long>(columns * fitted.columns()));
    std::vector<float> logits(classes);
    for (std::size_t row = 0; row < rows; ++row) {
      fitted.logits(matrix.row(row), logits);
      const double total = std::accumulate(logits.begin(), logits.end(), 0.0,
                                           [](double sum, double z) { return sum + std::exp(z); });
      for (std::size_t column = 0; column < fitted.columns(); ++column) {
        const std::size_t k = classes - fitted.columns() + column;
        const double error = std::exp(logits[k]) / total - targets[row * classes + k];
        for (const auto [index, value] : matrix.row(row))
          gradient[index * fitted.columns() + column] += 2 * row_weights[row] * error * value;
      }
    }
    EXPECT_THAT(gradient, testing::Each(testing::DoubleNear(0, 0.02))) << classes;
  }
}

}  // namespace
}  // namespace doxa
