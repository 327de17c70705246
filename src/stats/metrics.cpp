#include "stats/metrics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <tuple>
#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"

namespace doxa {
namespace {

constexpr std::size_t replicates = 1000;
constexpr std::array rate_members{&Rates::precision, &Rates::recall, &Rates::specificity,
                                  &Rates::f1};

double ratio(double part, double whole) { return whole == 0 ? 0 : part / whole; }

// Values that are NaN, from a resample without some class, are ignored.
Interval percentile_interval(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  if (values.empty()) return {0, 1};
  std::ranges::sort(values);
  const auto tail =
      static_cast<std::size_t>(static_cast<double>(values.size()) * usual_error_rate / 2);
  return {values[tail], values[values.size() - 1 - tail]};
}

struct Cell {
  std::size_t truth;
  std::size_t predicted;
  double weight;
  std::size_t count;
};

// One class against the rest.
struct Outcomes {
  double hits = 0;
  double actual = 0;
  double predicted = 0;
  double rows = 0;

  [[nodiscard]] std::array<double, rate_members.size()> rates() const {
    return {ratio(hits, predicted), ratio(hits, actual),
            ratio(rows - actual - predicted + hits, rows - actual),
            ratio(2 * hits, actual + predicted)};
  }
};

// Every measure that a confusion matrix determines, in the order of `values_of`.
std::vector<Measure*> measures_of(Metrics& metrics) {
  std::vector<Measure*> measures{&metrics.accuracy, &metrics.kappa};
  const auto add = [&](Rates& rates) {
    for (const auto member : rate_members) measures.push_back(&(rates.*member));
  };
  for (ClassMetrics& one : metrics.classes) add(one.rates);
  for (Rates* average : {&metrics.macro, &metrics.micro, &metrics.weighted}) add(*average);
  return measures;
}

std::vector<double> values_of(std::span<const Cell> cells, std::size_t classes) {
  double rows = 0;
  for (const Cell& cell : cells) rows += cell.weight * static_cast<double>(cell.count);
  std::vector<Outcomes> outcomes(classes + 1, {.rows = rows});
  for (const auto [truth, predicted, weight, count] : cells) {
    const double amount = weight * static_cast<double>(count);
    outcomes[truth].actual += amount;
    outcomes[predicted].predicted += amount;
    if (truth == predicted) outcomes[truth].hits += amount;
  }
  outcomes.pop_back();

  std::vector<double> values(2);
  std::array<double, rate_members.size()> macro{};
  std::array<double, rate_members.size()> weighted{};
  Outcomes pooled;
  double present = 0;
  double chance = 0;
  for (const Outcomes& one : outcomes) {
    const auto rates = one.rates();
    values.insert(values.end(), rates.begin(), rates.end());
    if (one.actual + one.predicted == 0) continue;
    ++present;
    for (std::size_t i = 0; i < rates.size(); ++i) {
      macro[i] += rates[i];
      weighted[i] += rates[i] * one.actual;
    }
    pooled = {pooled.hits + one.hits, pooled.actual + one.actual, pooled.predicted + one.predicted,
              pooled.rows + rows};
    chance += one.actual / rows * (one.predicted / rows);
  }
  values[0] = ratio(pooled.hits, rows);
  values[1] = ratio(values[0] - chance, 1 - chance);
  for (const double sum : macro) values.push_back(ratio(sum, present));
  for (const double rate : pooled.rates()) values.push_back(rate);
  for (const double sum : weighted) values.push_back(ratio(sum, rows));
  return values;
}

// Resampling rows is one multinomial draw over the cells, whatever the number of rows.
std::vector<Cell> resample(std::vector<Cell> cells, std::size_t rows, Random& random) {
  std::size_t to_draw = rows;
  for (Cell& cell : cells) {
    const double chance = static_cast<double>(cell.count) / static_cast<double>(rows);
    rows -= cell.count;
    cell.count =
        rows == 0 ? to_draw : std::binomial_distribution<std::size_t>(to_draw, chance)(random);
    to_draw -= cell.count;
  }
  return cells;
}

// The rows in order of one class's evidence.
class Ranking {
 public:
  Ranking(std::span<const ClassId> truth, std::span<const float> evidence, std::size_t own) {
    const std::size_t classes = evidence.size() / truth.size();
    std::vector<std::pair<float, std::uint32_t>> sorted;
    for (std::uint32_t row = 0; row < truth.size(); ++row) {
      if (!std::isnan(evidence[row * classes + own]))
        sorted.emplace_back(evidence[row * classes + own], row);
    }
    std::ranges::sort(sorted);
    for (std::size_t i = 0; i < sorted.size(); ++i) {
      ranked_.push_back(
          {.row = sorted[i].second,
           .is_own = std::cmp_equal(truth[sorted[i].second], own),
           .ends_tie = i + 1 == sorted.size() || sorted[i + 1].first != sorted[i].first});
    }
  }

  // NaN unless there are rows both of the class and not.
  [[nodiscard]] double area(std::span<const std::uint8_t> copies) const {
    std::uint64_t own = 0;
    std::uint64_t others = 0;
    std::uint64_t tied_own = 0;
    std::uint64_t tied_others = 0;
    std::uint64_t half_wins = 0;
    for (const auto [row, is_own, ends_tie] : ranked_) {
      const std::uint64_t mine = copies[row] * static_cast<std::uint64_t>(is_own);
      tied_own += mine;
      tied_others += copies[row] - mine;
      if (!ends_tie) continue;
      half_wins += tied_own * (2 * others + tied_others);
      own += std::exchange(tied_own, 0);
      others += std::exchange(tied_others, 0);
    }
    return static_cast<double>(half_wins) /
           (2 * static_cast<double>(own) * static_cast<double>(others));
  }

 private:
  struct Ranked {
    std::uint32_t row;
    bool is_own;
    bool ends_tie;
  };

  std::vector<Ranked> ranked_;
};

// Each class's area, then their mean.
std::vector<double> areas(std::span<const Ranking> rankings, std::span<const std::uint8_t> copies) {
  std::vector<double> values;
  double sum = 0;
  double defined = 0;
  for (const Ranking& ranking : rankings) {
    values.push_back(ranking.area(copies));
    if (std::isnan(values.back())) continue;
    sum += values.back();
    ++defined;
  }
  values.push_back(sum / defined);
  return values;
}

// `draw(random)` gives the measures of one resample.
template <typename Draw>
std::vector<Measure> bootstrap(const std::vector<double>& values, std::size_t count,
                               std::uint64_t seed, Draw draw) {
  std::vector<std::vector<double>> drawn(values.size(), std::vector<double>(count));
  parallel_for(count, [&](std::size_t replicate) {
    Random random(seed, replicate);
    const std::vector<double> one = draw(random);
    for (std::size_t i = 0; i < one.size(); ++i) drawn[i][replicate] = one[i];
  });
  std::vector<Measure> measures;
  measures.reserve(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    measures.push_back({values[i], percentile_interval(std::move(drawn[i]))});
  return measures;
}

}  // namespace

Metrics classification_metrics(std::span<const ClassId> truth, std::span<const ClassId> predicted,
                               std::size_t classes, std::uint64_t seed,
                               std::span<const double> weights) {
  Metrics metrics;
  std::map<std::tuple<std::size_t, std::size_t, double>, std::size_t> alike;
  metrics.rows = truth.size();
  metrics.confusion.assign(classes, std::vector<std::size_t>(classes + 1));
  metrics.classes.resize(classes);
  for (std::size_t row = 0; row < truth.size(); ++row) {
    const std::size_t said = predicted[row] == no_class ? classes : predicted[row];
    ++metrics.confusion[truth[row]][said];
    ++alike[{truth[row], said, weights.empty() ? 1 : weights[row]}];
    ++metrics.classes[truth[row]].support;
    ++(predicted[row] == no_class ? metrics.unpredicted
                                  : metrics.classes[predicted[row]].predicted);
  }
  std::vector<Cell> cells;
  cells.reserve(alike.size());
  for (const auto& [kind, count] : alike)
    cells.push_back({get<0>(kind), get<1>(kind), get<2>(kind), count});
  const std::vector<Measure> measured = bootstrap(
      values_of(cells, classes), replicates, seed,
      [&](Random& random) { return values_of(resample(cells, truth.size(), random), classes); });
  const std::vector<Measure*> measures = measures_of(metrics);
  for (std::size_t i = 0; i < measures.size(); ++i) *measures[i] = measured[i];
  return metrics;
}

void add_roc_auc(Metrics& metrics, std::span<const ClassId> truth, std::span<const float> evidence,
                 std::uint64_t seed) {
  std::vector<Ranking> rankings;
  rankings.reserve(metrics.classes.size());
  for (std::size_t own = 0; own < metrics.classes.size(); ++own)
    rankings.emplace_back(truth, evidence, own);
  // Here a resample costs a pass over the rows, and on many rows the interval is tiny anyway.
  const std::size_t count = evidence.size() > 100'000 ? replicates / 5 : replicates;
  const std::vector<Measure> measured =
      bootstrap(areas(rankings, std::vector<std::uint8_t>(truth.size(), 1)), count, seed,
                [&](Random& random) {
                  std::vector<std::uint8_t> copies(truth.size());
                  for (std::size_t i = 0; i < truth.size(); ++i)
                    ++copies[random.below(truth.size())];
                  return areas(rankings, copies);
                });
  for (std::size_t i = 0; i < measured.size(); ++i) {
    if (std::isnan(measured[i].value)) continue;
    (i < metrics.classes.size() ? metrics.classes[i].roc_auc : metrics.roc_auc) = measured[i];
  }
}

}  // namespace doxa
