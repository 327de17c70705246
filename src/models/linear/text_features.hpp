#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/model_file.hpp"
#include "doxa/model.hpp"
#include "features/tfidf.hpp"
#include "models/recipe.hpp"

namespace doxa {

struct FeatureSettings {
  TfidfSettings tfidf;
  std::shared_ptr<const Model> base;  // May be null.

  // From [cleaning] and [features].
  static FeatureSettings from(Recipe& recipe);
};

// What a learner sees of a text: TF-IDF, then the log-probabilities of a base model, if any.
class TextFeatures {
 public:
  // Gives the rows of some texts. One per thread.
  class Rows {
   public:
    Rows(const TextFeatures& features, std::span<const std::string_view> texts);
    void append(std::size_t text, SparseRow& out);

   private:
    std::span<const std::string_view> texts_;
    Tfidf::Encoder encoder_;
    std::uint32_t first_base_column_;
    Predictions base_;
  };

  TextFeatures(Tfidf tfidf, std::shared_ptr<const Model> base)
      : tfidf_(std::move(tfidf)), base_(std::move(base)) {}
  static TextFeatures fit(std::span<const std::string_view> texts, const FeatureSettings& settings);

  [[nodiscard]] std::size_t columns() const;
  [[nodiscard]] SparseMatrix matrix(std::span<const std::string_view> texts) const;

  void save(ModelWriter& out) const;
  static TextFeatures read(ModelReader& in);

 private:
  Tfidf tfidf_;
  std::shared_ptr<const Model> base_;
};

}  // namespace doxa
