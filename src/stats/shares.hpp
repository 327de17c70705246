#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "doxa/model.hpp"
#include "stats/intervals.hpp"

// Class shares from a model's output on every row and labels on a random sample of them, by
// prediction-powered inference (PPI++; Angelopoulos, Duchi and Zrnic, 2023). See
// docs/statistics.md.
namespace doxa {

// A row that was drawn to be labelled.
struct Draw {
  std::size_t row;
  ClassId label;      // no_class if it was skipped.
  double weight = 1;  // In proportion to 1 / its chance of being drawn.
};

// A model's belief in each class for each row. No row's own label may have informed it.
struct Beliefs {
  std::size_t classes = 0;
  std::vector<float> values;  // Row by row.

  [[nodiscard]] double of(std::size_t row, std::size_t k) const {
    return values[row * classes + k];
  }
};

// Which part of the corpus, such as a group or a period, each row is in.
using PartId = std::int32_t;
inline constexpr PartId no_part = -1;

struct Share {
  double estimate = 0;
  // The share if no skipped row is of this class, and if all are. Equal when none was skipped.
  Proportion least;
  Proportion most;

  [[nodiscard]] Interval interval(double error_rate = usual_error_rate) const;
};

struct PartShares {
  std::size_t rows = 0;
  std::size_t labels = 0;
  std::size_t skipped = 0;
  std::vector<Share> shares;  // By class; they sum to 1. Empty for a part without labels.
};

std::vector<PartShares> estimate_shares(const Beliefs& beliefs, std::span<const Draw> draws,
                                        std::span<const PartId> part_of_row, std::size_t parts);

// The variance of the shares, summed over classes, if the unlabelled rows were countless.
// It needs beliefs only at the drawn rows, and ranks models for this job.
double share_variance(const Beliefs& beliefs, std::span<const Draw> draws);

struct Difference {
  std::size_t first;
  std::size_t second;
  ClassId class_id;
  double estimate;  // first - second
  Interval interval;

  [[nodiscard]] bool is_clear() const { return interval.low > 0 || interval.high < 0; }
};

struct Differences {
  std::vector<Difference> all;  // The intervals hold together with 95% confidence (Bonferroni).
  // Labels in each part for an 80% chance of finding a true difference of `detectable_difference`.
  std::size_t labels_needed = 0;
};
inline constexpr double detectable_difference = 0.10;

Differences compare_parts(std::span<const PartShares> parts, const PartShares& overall);

}  // namespace doxa
