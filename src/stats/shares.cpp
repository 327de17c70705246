#include "stats/shares.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "stats/distributions.hpp"

namespace doxa {
namespace {

// One class's beliefs over all the rows of a part.
struct Totals {
  double rows = 0;
  double sum = 0;
  double squares = 0;
};

struct Observation {
  double weight;
  double y;  // 1 if the label is the class.
  double f;  // The model's belief that it is.
};

enum class Skipped : std::uint8_t { left_out, not_of_class, of_class };

std::vector<Observation> observe(const Beliefs& beliefs, std::span<const Draw> draws, std::size_t k,
                                 Skipped skipped) {
  std::vector<Observation> sample;
  double total = 0;
  for (const Draw& draw : draws) {
    if (draw.label == no_class && skipped == Skipped::left_out) continue;
    const bool is_class =
        draw.label == no_class ? skipped == Skipped::of_class : std::cmp_equal(draw.label, k);
    sample.push_back({draw.weight, is_class ? 1.0 : 0.0, beliefs.of(draw.row, k)});
    total += draw.weight;
  }
  for (Observation& one : sample) one.weight /= total;
  return sample;
}

// A sample's weighted moments, and from them the estimator's variance.
class Moments {
 public:
  explicit Moments(std::vector<Observation> sample) : sample_(std::move(sample)) {
    for (const auto [weight, y, f] : sample_) {
      mean_y += weight * y;
      mean_f += weight * f;
      square_weights += weight * weight;
    }
    for (const auto [weight, y, f] : sample_) {
      covariance += weight * (y - mean_y) * (f - mean_f);
      variance_f += weight * (f - mean_f) * (f - mean_f);
    }
    mean_y = std::clamp(mean_y, 0.0, 1.0);
  }

  [[nodiscard]] double size() const { return static_cast<double>(sample_.size()); }

  [[nodiscard]] double lambda(double others) const {
    if (variance_f < 1e-12 || size() < 3 || others < 2) return 0;
    return std::clamp(covariance / ((1 + size() / others) * variance_f), 0.0, 1.0);
  }

  // Of the weighted mean of y - lambda f. A small sample can miss the model's errors altogether,
  // so a model that is used is charged for one error more than was seen.
  [[nodiscard]] double residual_variance(double lambda) const {
    double sum = 0;
    for (const auto [weight, y, f] : sample_) {
      const double residual = weight * (y - mean_y - lambda * (f - mean_f));
      sum += residual * residual;
    }
    if (lambda == 0) return sum;
    return (sum + lambda * square_weights / size()) * size() / (size() - 2);
  }

  double mean_y = 0;
  double mean_f = 0;
  double covariance = 0;
  double variance_f = 0;
  double square_weights = 0;

 private:
  std::vector<Observation> sample_;
};

Proportion estimate_one(const Moments& sample, const Totals& all) {
  const double kish_size = 1 / sample.square_weights;
  const double plain_variance = sample.residual_variance(0);
  const double plain_spread = sample.mean_y * (1 - sample.mean_y);
  // Unequal weights never make labels worth more than their effective number.
  const Proportion labels_alone{
      sample.mean_y,
      plain_variance > 1e-18 ? std::min(kish_size, plain_spread / plain_variance) : kish_size};

  const double others = all.rows - sample.size();
  const double lambda = sample.lambda(others);
  if (lambda == 0) return labels_alone;
  const double mean_all = all.sum / all.rows;
  const double mean_others = (all.sum - sample.size() * sample.mean_f) / others;
  const double variance_all = std::max(0.0, all.squares / all.rows - mean_all * mean_all);
  const double variance =
      lambda * lambda * variance_all / others + sample.residual_variance(lambda);
  if (variance >= plain_variance) return labels_alone;
  // The model's gain in precision carries over to wherever the estimate lands.
  return {std::clamp(sample.mean_y + lambda * (mean_others - sample.mean_f), 0.0, 1.0),
          labels_alone.size * plain_variance / variance};
}

void estimate_part(const Beliefs& beliefs, std::span<const Draw> draws,
                   std::span<const Totals> totals, PartShares& part) {
  part.skipped = std::ranges::count(draws, no_class, &Draw::label);
  part.labels = draws.size() - part.skipped;
  if (part.labels == 0) return;
  double sum = 0;
  for (std::size_t k = 0; k < beliefs.classes; ++k) {
    const auto estimate = [&](Skipped skipped) {
      return estimate_one(Moments(observe(beliefs, draws, k, skipped)), totals[k]);
    };
    const Proportion seen = estimate(Skipped::left_out);
    part.shares.push_back({.estimate = seen.value,
                           .least = part.skipped == 0 ? seen : estimate(Skipped::not_of_class),
                           .most = part.skipped == 0 ? seen : estimate(Skipped::of_class)});
    sum += seen.value;
  }
  // Each class has its own lambda, so the estimates do not quite add up by themselves.
  for (Share& share : part.shares) {
    share.estimate = sum > 0 ? share.estimate / sum : 1 / static_cast<double>(beliefs.classes);
    if (part.skipped == 0) share.least.value = share.most.value = share.estimate;
  }
}

std::size_t labels_needed(const PartShares& overall, double error_rate) {
  double variance_per_label = 0;
  for (const Share& share : overall.shares) {
    const auto drawn = static_cast<double>(overall.labels + overall.skipped);
    variance_per_label = std::max(variance_per_label,
                                  share.estimate * (1 - share.estimate) * drawn / share.least.size);
  }
  const double z = normal_quantile(1 - error_rate / 2) + normal_quantile(0.8);
  return static_cast<std::size_t>(
      std::ceil(2 * variance_per_label * std::pow(z / detectable_difference, 2)));
}

}  // namespace

Interval Share::interval(double error_rate) const {
  return {std::min(estimate, wilson_interval(least, error_rate).low),
          std::max(estimate, wilson_interval(most, error_rate).high)};
}

std::vector<PartShares> estimate_shares(const Beliefs& beliefs, std::span<const Draw> draws,
                                        std::span<const PartId> part_of_row, std::size_t parts) {
  std::vector<PartShares> result(parts);
  std::vector<std::vector<Totals>> totals(parts, std::vector<Totals>(beliefs.classes));
  for (std::size_t row = 0; row < part_of_row.size(); ++row) {
    if (part_of_row[row] == no_part) continue;
    ++result[part_of_row[row]].rows;
    for (std::size_t k = 0; k < beliefs.classes; ++k) {
      Totals& total = totals[part_of_row[row]][k];
      const double f = beliefs.of(row, k);
      total = {total.rows + 1, total.sum + f, total.squares + f * f};
    }
  }
  std::vector<std::vector<Draw>> draws_of_part(parts);
  for (const Draw& draw : draws) {
    if (part_of_row[draw.row] != no_part) draws_of_part[part_of_row[draw.row]].push_back(draw);
  }
  for (std::size_t part = 0; part < parts; ++part)
    estimate_part(beliefs, draws_of_part[part], totals[part], result[part]);
  return result;
}

double share_variance(const Beliefs& beliefs, std::span<const Draw> draws) {
  double total = 0;
  for (std::size_t k = 0; k < beliefs.classes; ++k) {
    const Moments sample(observe(beliefs, draws, k, Skipped::left_out));
    const double lambda = sample.lambda(std::numeric_limits<double>::infinity());
    total += std::min(sample.residual_variance(0), sample.residual_variance(lambda));
  }
  return total;
}

Differences compare_parts(std::span<const PartShares> parts, const PartShares& overall) {
  std::vector<std::size_t> labelled;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    if (parts[part].labels != 0) labelled.push_back(part);
  }
  Differences differences;
  if (labelled.size() < 2) return differences;
  // With two classes, one's difference is the other's with the sign changed.
  const std::size_t first_class = overall.shares.size() == 2 ? 1 : 0;
  const std::size_t pairs = labelled.size() * (labelled.size() - 1) / 2;
  const double error_rate =
      usual_error_rate / static_cast<double>(pairs * (overall.shares.size() - first_class));
  differences.labels_needed = labels_needed(overall, error_rate);
  for (std::size_t k = first_class; k < overall.shares.size(); ++k) {
    std::vector<Interval> intervals(parts.size());
    for (const std::size_t part : labelled)
      intervals[part] = parts[part].shares[k].interval(error_rate);
    for (const std::size_t first : labelled) {
      for (const std::size_t second : labelled) {
        if (second <= first) continue;
        const double a = parts[first].shares[k].estimate;
        const double b = parts[second].shares[k].estimate;
        differences.all.push_back({first, second, static_cast<ClassId>(k), a - b,
                                   newcombe_interval(a, intervals[first], b, intervals[second])});
      }
    }
  }
  return differences;
}

}  // namespace doxa
