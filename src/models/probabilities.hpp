#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "doxa/model.hpp"

// What every model with probabilities shares.
namespace doxa {

ModelInfo probability_model_info(std::vector<std::string> classes, std::string language);

template <typename Number>
void softmax(std::span<Number> logits) {
  const Number highest = std::ranges::max(logits);
  Number total = 0;
  for (Number& value : logits) total += value = std::exp(value - highest);
  for (Number& value : logits) value /= total;
}

// Sets each text's class and score from the probabilities in its values.
void decide_from_probabilities(const ModelInfo& info, Predictions& predictions);

}  // namespace doxa
