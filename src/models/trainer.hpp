#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "doxa/model.hpp"

namespace doxa {

// Labelled texts. A class may have no example.
struct Dataset {
  std::vector<std::string> classes;
  std::vector<std::string_view> texts{};
  std::vector<ClassId> labels{};
  std::string language{};  // Becomes the model's: see ModelInfo.
};

// A recipe's settings, checked and ready. It holds nothing learned, so one trainer fits any
// number of folds, and everything in a model comes from the data it was given.
class Trainer {
 public:
  virtual ~Trainer() = default;
  // The same data and seed give the same model.
  [[nodiscard]] virtual std::shared_ptr<const Model> train(const Dataset& data,
                                                           std::uint64_t seed) const = 0;
};

}  // namespace doxa
