#include "workflows/study/contest.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "base/random.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

constexpr std::size_t folds = 5;

Beliefs beliefs_of(const ModelInfo& info, const Predictions& predictions) {
  if (info.has_probabilities) return {info.classes.size(), predictions.values};
  Beliefs beliefs{info.classes.size(),
                  std::vector<float>(predictions.size() * info.classes.size())};
  for (std::size_t row = 0; row < predictions.size(); ++row)
    beliefs.values[row * beliefs.classes + predictions.classes[row]] = 1;
  return beliefs;
}

// An entrant with its fold models. Every text of the corpus has a fold, labelled or not, so the
// labelled rows' predictions are made just as the others' are. The shares depend on that.
struct Fitted {
  const Entrant* entrant;
  std::vector<std::shared_ptr<const Model>> models;  // One, or one a fold.
  Contender standing{};
};

class Contest {
 public:
  Contest(const Corpus& corpus, std::span<const Draw> draws,
          const std::vector<std::string>& classes, std::uint64_t seed)
      : corpus_(corpus),
        classes_(classes),
        seed_(seed),
        all_rows_(corpus.rows()),
        is_taught_(corpus.rows()) {
    std::iota(all_rows_.begin(), all_rows_.end(), 0);
    for (const Draw& draw : draws) {
      if (draw.label == no_class) continue;
      if (!is_taught_[corpus.first_copy(draw.row)]) lessons_.push_back(draw);
      is_taught_[corpus.first_copy(draw.row)] = true;
      labelled_.push_back({rows_.size(), draw.label, draw.weight});
      rows_.push_back(draw.row);
      truth_.push_back(draw.label);
      weights_.push_back(draw.weight);
    }
  }

  [[nodiscard]] bool can_train() const {
    const auto elsewhere = [&](const Draw& draw) {
      return fold_of(draw.row) != fold_of(lessons_[0].row);
    };
    return lessons_.size() >= 2 * folds && std::ranges::any_of(lessons_, elsewhere);
  }

  [[nodiscard]] Fitted assess(const Entrant& entrant) const {
    Fitted fitted{.entrant = &entrant, .models = {entrant.model}};
    if (entrant.trainer) {
      if (lessons_.size() > 20'000)
        note("Cross-validating " + entrant.name + " on " + counted(lessons_.size(), "label") +
             " ...");
      fitted.models.resize(folds);
      parallel_for(folds,
                   [&](std::size_t fold) { fitted.models[fold] = train(*entrant.trainer, fold); });
    }
    const Predictions predictions = predict(fitted.models, rows_);
    const Beliefs none{classes_.size(), std::vector<float>(rows_.size() * classes_.size())};
    const double plain = share_variance(none, labelled_);
    fitted.standing = {
        .name = entrant.name,
        .trained_here = entrant.trainer != nullptr,
        .metrics =
            classification_metrics(truth_, predictions.classes, classes_.size(), seed_, weights_),
        .share_variance =
            plain > 0
                ? share_variance(beliefs_of(fitted.models[0]->info(), predictions), labelled_) /
                      plain
                : 1};
    return fitted;
  }

  [[nodiscard]] Predictions predict_out_of_fold(const Fitted& fitted) const {
    return predict(fitted.models, all_rows_);
  }

  // A trained winner learns from all the labels, then labels the texts that it was not taught.
  [[nodiscard]] Predictions predict_finally(Fitted fitted) const {
    if (fitted.entrant->trainer && !std::ranges::all_of(all_rows_, [&](std::size_t row) {
          return is_taught_[corpus_.first_copy(row)];
        })) {
      fitted.models.push_back(train(*fitted.entrant->trainer, folds));
    }
    return predict(fitted.models, all_rows_);
  }

 private:
  [[nodiscard]] std::size_t fold_of(std::size_t row) const {
    return Random(~seed_, corpus_.first_copy(row)).below(folds);
  }

  [[nodiscard]] std::shared_ptr<const Model> train(const Trainer& trainer,
                                                   std::size_t without_fold) const {
    Dataset data{.classes = classes_, .language = corpus_.language()};
    for (const Draw& draw : lessons_) {
      if (fold_of(draw.row) == without_fold) continue;
      data.texts.push_back(corpus_.texts()[draw.row]);
      data.labels.push_back(draw.label);
    }
    return trainer.train(data, seed_);
  }

  // `models` is one model, one a fold, or those and a last one for untaught texts.
  [[nodiscard]] Predictions predict(const std::vector<std::shared_ptr<const Model>>& models,
                                    std::span<const std::size_t> rows) const {
    std::vector<std::vector<std::size_t>> places(models.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const bool by_last =
          models.size() == 1 || (models.size() > folds && !is_taught_[corpus_.first_copy(rows[i])]);
      places[by_last ? models.size() - 1 : fold_of(rows[i])].push_back(i);
    }
    Predictions all;
    all.resize(rows.size(), models[0]->info().value_names.size());
    for (std::size_t model = 0; model < models.size(); ++model) {
      std::vector<std::string_view> texts;
      for (const std::size_t i : places[model]) texts.push_back(corpus_.texts()[rows[i]]);
      const Predictions part = predict_all(*models[model], texts);
      for (std::size_t j = 0; j < texts.size(); ++j) {
        const std::size_t i = places[model][j];
        all.classes[i] = part.classes[j];
        all.scores[i] = part.scores[j];
        std::ranges::copy(part.values_of(j), all.values_of(i).begin());
      }
    }
    return all;
  }

  const Corpus& corpus_;
  const std::vector<std::string>& classes_;
  std::uint64_t seed_;
  std::vector<std::size_t> all_rows_;
  std::vector<std::size_t> rows_;  // The labelled ones,
  std::vector<ClassId> truth_;     // their labels,
  std::vector<double> weights_;    // their weights,
  std::vector<Draw> labelled_;     // and their draws, numbered by place in rows_.
  std::vector<Draw> lessons_;      // One draw for each distinct text.
  std::vector<bool> is_taught_;    // By first copy.
};

}  // namespace

ContestResult run_contest(const Corpus& corpus, std::span<const Draw> draws,
                          const std::vector<std::string>& classes,
                          const std::vector<Entrant>& entrants, std::uint64_t seed) {
  const Contest contest(corpus, draws, classes, seed);
  std::vector<Fitted> field;
  for (const Entrant& entrant : entrants) {
    if (entrant.model || contest.can_train()) field.push_back(contest.assess(entrant));
  }
  if (field.empty()) {
    throw InputError({.file = corpus.table().name(),
                      .cause = "no ready model fits these classes and this language, and there are "
                               "too few labels to train one",
                      .remedy = "label at least 10 different texts, translate the labels with "
                                "--label-map, or pass -m"});
  }
  std::ranges::stable_sort(field, std::greater(), [](const Fitted& one) {
    return one.standing.metrics.macro.recall.value;
  });
  const Fitted& steadiest = *std::ranges::min_element(
      field, {}, [](const Fitted& one) { return one.standing.share_variance; });

  ContestResult result{.leaderboard = {},
                       .info = field[0].models[0]->info(),
                       .predictions = contest.predict_finally(field[0]),
                       .share_model = steadiest.standing.name,
                       .beliefs = {}};
  const bool same = &steadiest == field.data() && field[0].entrant->model;
  result.beliefs = beliefs_of(steadiest.models[0]->info(),
                              same ? result.predictions : contest.predict_out_of_fold(steadiest));
  for (Fitted& one : field) result.leaderboard.push_back(std::move(one.standing));
  return result;
}

}  // namespace doxa
