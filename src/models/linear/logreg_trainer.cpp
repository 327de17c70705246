#include "models/linear/logreg_trainer.hpp"

#include <algorithm>
#include <cmath>

#include "models/linear/linear_model.hpp"
#include "models/probabilities.hpp"
#include "models/training_record.hpp"

namespace doxa {
namespace {

class LogregTrainer final : public Trainer {
 public:
  explicit LogregTrainer(Recipe& recipe) : features_(FeatureSettings::from(recipe)) {
    solver_.c = recipe.number("learner.c", 0, 0, 1e6);
    balanced_ = recipe.choice("learner.class_weight", {"none", "balanced"}) == "balanced";
    solver_.tolerance = recipe.number("learner.tolerance", solver_.tolerance, 0, 1);
    solver_.max_epochs = recipe.count("learner.max_epochs", solver_.max_epochs, 1, 100'000);
  }

  [[nodiscard]] std::shared_ptr<const Model> train(const Dataset& data,
                                                   std::uint64_t seed) const override {
    const std::size_t classes = data.classes.size();
    std::vector<float> targets(data.labels.size() * classes);
    for (std::size_t row = 0; row < data.labels.size(); ++row)
      targets[row * classes + data.labels[row]] = 1;

    TextFeatures features = TextFeatures::fit(data.texts, features_);
    const SparseMatrix rows = features.matrix(data.texts);
    LogisticSettings solver = solver_;
    solver.seed = seed;
    if (solver.c == 0) solver.c = c_for(rows);
    LinearWeights weights = fit_logistic(rows, targets, row_weights(data), solver);
    ModelInfo info = probability_model_info(data.classes, data.language);
    info.training_keys = record_training_texts(data.texts);
    return std::make_shared<LinearModel>(std::move(info), std::move(features), std::move(weights));
  }

 private:
  // Unit length spreads a long text thinly over many terms, so it needs larger weights.
  static double c_for(const SparseMatrix& rows) {
    double terms = 0;
    for (std::size_t row = 0; row < rows.rows(); ++row)
      terms += static_cast<double>(rows.row(row).size());
    return std::clamp(terms / static_cast<double>(rows.rows()) / 12, 1.0, 30.0);
  }

  [[nodiscard]] std::vector<float> row_weights(const Dataset& data) const {
    std::vector<float> weights(data.labels.size(), 1);
    if (!balanced_) return weights;
    std::vector<float> counts(data.classes.size());
    for (const ClassId label : data.labels) ++counts[label];
    const auto present = static_cast<float>(counts.size() - std::ranges::count(counts, 0.0F));
    for (std::size_t row = 0; row < weights.size(); ++row) {
      weights[row] = static_cast<float>(weights.size()) / (present * counts[data.labels[row]]);
    }
    return weights;
  }

  FeatureSettings features_;
  LogisticSettings solver_;
  bool balanced_ = false;
};

}  // namespace

std::unique_ptr<Trainer> make_logreg_trainer(Recipe& recipe) {
  return std::make_unique<LogregTrainer>(recipe);
}

}  // namespace doxa
