#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "doxa/model.hpp"
#include "stats/intervals.hpp"

// Classification metrics, defined as in scikit-learn. A ratio with nothing to divide by is 0.
namespace doxa {

struct Measure {
  double value = 0;
  Interval interval;  // 95%, by the percentile bootstrap over rows.
};

struct Rates {
  Measure precision;
  Measure recall;
  Measure specificity;
  Measure f1;
};

struct ClassMetrics {
  std::size_t support = 0;
  std::size_t predicted = 0;
  Rates rates;
  std::optional<Measure> roc_auc;  // This class against the rest.
};

struct Metrics {
  std::size_t rows = 0;
  std::size_t unpredicted = 0;  // These count as errors.
  // By true class, then by predicted class, with one last column for no prediction.
  std::vector<std::vector<std::size_t>> confusion;
  std::vector<ClassMetrics> classes;
  Measure accuracy;
  Measure kappa;
  Rates macro;  // Over the classes that occur among the labels or the predictions.
  Rates micro;
  Rates weighted;
  std::optional<Measure> roc_auc;  // The mean over classes.
};

// `predicted` may hold no_class. Any `weights` apply to the measures, not to the counts.
Metrics classification_metrics(std::span<const ClassId> truth, std::span<const ClassId> predicted,
                               std::size_t classes, std::uint64_t seed,
                               std::span<const double> weights = {});

// `evidence` has, row by row, a number for each class that grows with its likelihood.
// Rows where it is NaN are left out.
void add_roc_auc(Metrics& metrics, std::span<const ClassId> truth, std::span<const float> evidence,
                 std::uint64_t seed);

}  // namespace doxa
