#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "features/sparse.hpp"

namespace doxa {

// A logit a class from a row of features. Two classes share one column: the second's log-odds.
struct LinearWeights {
  std::size_t classes = 0;
  std::vector<float> by_feature;  // Feature by feature, `columns()` each, the intercepts last.

  [[nodiscard]] std::size_t columns() const { return classes == 2 ? 1 : classes; }
  void logits(std::span<const Feature> row, std::span<float> out) const;
};

struct LogisticSettings {
  double c = 1;  // As in scikit-learn: higher fits the training rows more closely.
  // Stops when the objective is provably within this fraction of its minimum.
  double tolerance = 0.002;
  std::size_t max_epochs = 200;
  std::uint64_t seed = 0;
};

// Multinomial logistic regression with an L2 penalty. `targets` has a distribution over the
// classes for each row, and `row_weights` a weight.
LinearWeights fit_logistic(const SparseMatrix& rows, std::span<const float> targets,
                           std::span<const float> row_weights, const LogisticSettings& settings);

}  // namespace doxa
