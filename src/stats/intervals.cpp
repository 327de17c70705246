#include "stats/intervals.hpp"

#include <algorithm>
#include <cmath>

#include "stats/distributions.hpp"

namespace doxa {
namespace {

double lower_bound(double p, double n, double error_rate) {
  const double z = normal_quantile(1 - error_rate / 2);
  const double spread = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n));
  const double wilson = (p + z * z / (2 * n) - spread) / (1 + z * z / n);
  const double cases = p * n;
  if (cases < 0.01) return 0;
  return cases < 3.5 ? std::min(wilson, gamma_quantile(cases, error_rate) / n) : wilson;
}

}  // namespace

Interval wilson_interval(Proportion proportion, double error_rate) {
  const auto [p, n] = proportion;
  if (n <= 0) return {0, 1};
  return {lower_bound(p, n, error_rate), 1 - lower_bound(1 - p, n, error_rate)};
}

Interval newcombe_interval(double a, Interval around_a, double b, Interval around_b) {
  return {a - b - std::hypot(a - around_a.low, around_b.high - b),
          a - b + std::hypot(around_a.high - a, b - around_b.low)};
}

}  // namespace doxa
