#pragma once

#include <span>
#include <vector>

// Tests of whether the labelled rows look like the others. Each returns a p-value.
namespace doxa {

// Kolmogorov and Smirnov's test on a number, such as position, time or length.
double compare_numbers(std::vector<double> labelled, std::vector<double> others);

// Pearson's chi-squared test on counts by category. Rare categories are pooled.
double compare_counts(std::span<const double> labelled, std::span<const double> others);

}  // namespace doxa
