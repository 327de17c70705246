#include "models/linear/linear_model.hpp"

#include "base/classes.hpp"
#include "models/probabilities.hpp"

namespace doxa {

void LinearModel::predict(std::span<const std::string_view> texts, Predictions& out) const {
  out.resize(texts.size(), weights_.classes);
  TextFeatures::Rows rows(features_, texts);
  SparseRow row;
  for (std::size_t text = 0; text < texts.size(); ++text) {
    row.clear();
    rows.append(text, row);
    weights_.logits(row, out.values_of(text));
    softmax(out.values_of(text));
  }
  decide_from_probabilities(info_, out);
}

void LinearModel::save(ModelWriter& out) const {
  out.write_text(kind);
  out.write_texts(info_.classes);
  out.write_text(info_.language);
  out.write_array(std::span(info_.training_keys));
  features_.save(out);
  out.write_array(std::span(weights_.by_feature));
}

std::shared_ptr<const Model> LinearModel::read(ModelReader& in) {
  std::vector<std::string> classes = in.read_texts(max_classes);
  in.require(classes.size() >= 2);
  ModelInfo info = probability_model_info(std::move(classes), in.read_text());
  const auto keys = in.read_array<std::uint32_t>();
  info.training_keys.assign(keys.begin(), keys.end());
  TextFeatures features = TextFeatures::read(in);
  const auto stored = in.read_floats();
  LinearWeights weights{.classes = info.classes.size(),
                        .by_feature = {stored.begin(), stored.end()}};
  in.require(stored.size() == (features.columns() + 1) * weights.columns());
  return std::make_shared<LinearModel>(std::move(info), std::move(features), std::move(weights));
}

}  // namespace doxa
