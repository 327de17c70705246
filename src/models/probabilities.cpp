#include "models/probabilities.hpp"

#include <limits>
#include <utility>

#include "base/classes.hpp"

namespace doxa {

ModelInfo probability_model_info(std::vector<std::string> classes, std::string language) {
  ModelInfo info{
      .classes = std::move(classes), .has_probabilities = true, .language = std::move(language)};
  for (const std::string& name : info.classes) info.value_names.push_back("p_" + name);
  return info;
}

void decide_from_probabilities(const ModelInfo& info, Predictions& predictions) {
  const ClassId negative = find_class(info.classes, "negative");
  const ClassId positive = find_class(info.classes, "positive");
  for (std::size_t text = 0; text < predictions.size(); ++text) {
    const std::span<const float> p = predictions.values_of(text);
    predictions.classes[text] = static_cast<ClassId>(std::ranges::max_element(p) - p.begin());
    predictions.scores[text] = negative == no_class || positive == no_class
                                   ? std::numeric_limits<float>::quiet_NaN()
                                   : p[positive] - p[negative];
  }
}

}  // namespace doxa
