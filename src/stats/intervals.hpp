#pragma once

namespace doxa {

inline constexpr double usual_error_rate = 0.05;

struct Interval {
  double low = 0;
  double high = 0;
};

// A proportion that is as precise as one counted in a simple random sample of `size`.
struct Proportion {
  double value = 0;
  double size = 0;
};

// Wilson's score interval, widened as Brown, Cai and DasGupta (2001) advise where three or fewer
// cases were seen: there the plain form covers as little as 84%.
Interval wilson_interval(Proportion proportion, double error_rate);

// Newcombe's interval for a - b, from the two estimates and their own intervals.
Interval newcombe_interval(double a, Interval around_a, double b, Interval around_b);

}  // namespace doxa
