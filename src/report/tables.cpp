#include "report/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/strings.hpp"
#include "report/wording.hpp"

namespace doxa {
namespace {

std::string with_interval(double value, Interval interval) {
  return fmt::format("{} ({:.1f}–{:.1f})", percent(value), 100 * interval.low, 100 * interval.high);
}

std::string with_interval(const Measure& measure) {
  return with_interval(measure.value, measure.interval);
}

std::vector<std::string> rates_row(std::string name, const Rates& rates,
                                   const std::optional<Measure>& roc_auc, std::size_t rows) {
  return {std::move(name),
          percent(rates.precision.value),
          percent(rates.recall.value),
          percent(rates.specificity.value),
          percent(rates.f1.value),
          roc_auc ? percent(roc_auc->value) : "",
          with_commas(rows)};
}

}  // namespace

Table shares_table(const StudyResult& study) {
  Table table{{"Class", "Model output"}};
  if (study.corrected())
    table = {{"Class", "Corrected share", "95% interval", "Labels alone", "Model output"}};
  for (std::size_t k = 0; k < study.overall.model_output.size(); ++k) {
    auto& row = table.emplace_back(1, study.classes[k]);
    if (study.corrected()) {
      const Share& share = study.overall.corrected.shares[k];
      row.insert(row.end(), {percent(share.estimate), percent_range(share.interval()),
                             percent_range(study.labels_alone[k])});
    }
    row.push_back(percent(study.overall.model_output[k]));
  }
  return table;
}

Table leaderboard_table(const StudyResult& study) {
  Table table{{"Model", "Macro recall", "Accuracy", "Macro F1", "Variance left"}};
  for (const auto& [name, trained_here, metrics, variance] : study.leaderboard) {
    table.push_back({name, with_interval(metrics.macro.recall), percent(metrics.accuracy.value),
                     percent(metrics.macro.f1.value), percent(variance, 0)});
  }
  return table;
}

Table breakdown_table(const Breakdown& breakdown, const StudyResult& study) {
  const bool corrected = std::ranges::any_of(
      breakdown.slices, [](const Slice& slice) { return !slice.corrected.shares.empty(); });
  Table table{{breakdown.by, study.counts_distinct_texts ? "Texts" : "Posts"}};
  if (corrected) table[0].emplace_back("Labels");
  table[0].insert(table[0].end(), study.classes.begin(), study.classes.end());
  for (const Slice& slice : breakdown.slices) {
    std::vector<std::string> row{slice.name, with_commas(slice.rows)};
    if (corrected) row.push_back(with_commas(slice.corrected.labels));
    for (std::size_t k = 0; k < study.classes.size(); ++k) {
      const auto& shares = slice.corrected.shares;
      row.push_back(shares.empty()
                        ? percent(slice.model_output[k]) + (corrected ? " (model output)" : "")
                        : with_interval(shares[k].estimate, shares[k].interval()));
    }
    table.push_back(std::move(row));
  }
  return table;
}

Table confusion_table(const Metrics& metrics, const std::vector<std::string>& classes) {
  Table table{{"Label \\ prediction"}};
  table[0].insert(table[0].end(), classes.begin(), classes.end());
  if (metrics.unpredicted != 0) table[0].emplace_back("none");
  for (std::size_t k = 0; k < classes.size(); ++k) {
    auto& row = table.emplace_back(1, classes[k]);
    while (row.size() < table[0].size())
      row.push_back(with_commas(metrics.confusion[k][row.size() - 1]));
  }
  return table;
}

Table overall_metrics_table(const Metrics& metrics) {
  Table table{{"Measure", "Value", "95% interval"}};
  const auto add = [&](const char* name, const Measure& measure) {
    table.push_back({name, percent(measure.value), percent_range(measure.interval)});
  };
  add("Accuracy", metrics.accuracy);
  add("Macro recall", metrics.macro.recall);
  add("Macro F1", metrics.macro.f1);
  if (metrics.roc_auc) add("ROC-AUC", *metrics.roc_auc);
  const auto [kappa, interval] = metrics.kappa;
  table.push_back({"Cohen's kappa", fmt::format("{:.3f}", kappa),
                   fmt::format("{:.3f} to {:.3f}", interval.low, interval.high)});
  return table;
}

Table class_metrics_table(const Metrics& metrics, const std::vector<std::string>& classes) {
  Table table{{"Class", "Precision", "Recall", "Specificity", "F1", "ROC-AUC", "Rows"}};
  for (std::size_t k = 0; k < classes.size(); ++k) {
    const ClassMetrics& one = metrics.classes[k];
    table.push_back(rates_row(classes[k], one.rates, one.roc_auc, one.support));
  }
  table.push_back(rates_row("(macro)", metrics.macro, metrics.roc_auc, metrics.rows));
  table.push_back(rates_row("(micro)", metrics.micro, {}, metrics.rows));
  table.push_back(rates_row("(weighted)", metrics.weighted, {}, metrics.rows));
  return table;
}

}  // namespace doxa
