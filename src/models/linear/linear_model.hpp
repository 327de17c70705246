#pragma once

#include <memory>
#include <string_view>

#include "doxa/model.hpp"
#include "models/linear/logistic.hpp"
#include "models/linear/text_features.hpp"

namespace doxa {

// The softmax of a linear function of a text's features.
class LinearModel final : public Model {
 public:
  static constexpr std::string_view kind = "linear";

  LinearModel(ModelInfo info, TextFeatures features, LinearWeights weights)
      : info_(std::move(info)), features_(std::move(features)), weights_(std::move(weights)) {}
  static std::shared_ptr<const Model> read(ModelReader& in);

  [[nodiscard]] const ModelInfo& info() const override { return info_; }
  void predict(std::span<const std::string_view> texts, Predictions& out) const override;
  void save(ModelWriter& out) const override;

 private:
  ModelInfo info_;
  TextFeatures features_;
  LinearWeights weights_;
};

}  // namespace doxa
