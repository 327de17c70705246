#include "stats/randomness.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.hpp"

namespace doxa {

double compare_numbers(std::vector<double> labelled, std::vector<double> others) {
  if (labelled.empty() || others.empty()) return 1;
  // The distance peaks at or just before a value of the smaller side, so only that is sorted.
  if (labelled.size() > others.size()) labelled.swap(others);
  std::ranges::sort(labelled);
  std::vector<double> from(labelled.size() + 1);
  std::vector<double> before(labelled.size() + 1);
  for (const double value : others) {
    const auto [equal, above] = std::ranges::equal_range(labelled, value);
    ++from[equal - labelled.begin()];
    ++before[above - labelled.begin()];
  }
  const auto n = static_cast<double>(labelled.size());
  const auto m = static_cast<double>(others.size());
  double at_most = 0;
  double less = 0;
  double distance = 0;
  for (std::size_t i = 0; i < labelled.size(); ++i) {
    at_most += from[i];
    less += before[i];
    distance = std::max({distance, static_cast<double>(i + 1) / n - at_most / m,
                         less / m - static_cast<double>(i) / n});
  }
  return kolmogorov_tail(distance * std::sqrt(n * m / (n + m)));
}

double compare_counts(std::span<const double> labelled, std::span<const double> others) {
  const double n = std::reduce(labelled.begin(), labelled.end());
  const double m = std::reduce(others.begin(), others.end());
  if (n == 0 || m == 0) return 1;
  const double rate = n / (n + m);
  const double enough_rows = 5 / std::min(rate, 1 - rate);

  std::vector<std::size_t> order(labelled.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return labelled[i] + others[i]; });
  struct Pool {
    double labelled = 0;
    double rows = 0;
  };
  std::vector<Pool> pools(1);
  double rows_left = n + m;
  for (const std::size_t i : order) {
    if (pools.back().rows >= enough_rows && rows_left >= enough_rows) pools.emplace_back();
    pools.back().labelled += labelled[i];
    pools.back().rows += labelled[i] + others[i];
    rows_left -= labelled[i] + others[i];
  }
  if (pools.size() < 2) return 1;
  double statistic = 0;
  for (const Pool& pool : pools) {
    statistic += std::pow(pool.labelled - rate * pool.rows, 2) / (pool.rows * rate * (1 - rate));
  }
  return chi_squared_tail(statistic, static_cast<double>(pools.size() - 1));
}

}  // namespace doxa
