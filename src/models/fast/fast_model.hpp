#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "base/model_file.hpp"
#include "doxa/model.hpp"
#include "models/fast/evidence.hpp"

namespace doxa {

// The built-in model: a table of terms, and a linear head over summaries of what it holds for a
// text. docs/fast.md is its model card, and apps/train_fast makes it.
class FastModel final : public Model {
 public:
  static constexpr std::string_view kind = "fast";

  // Weights that give the log-odds of each pole against neutral.
  struct Head {
    fast::Evidence negative;
    fast::Evidence positive;
  };
  struct Heads {
    Head short_texts;
    Head long_texts;
  };

  // `owner` keeps `buckets` alive.
  FastModel(std::span<const fast::Bucket> buckets, std::shared_ptr<const void> owner,
            const Heads& heads);
  static std::shared_ptr<const Model> read(ModelReader& in);

  [[nodiscard]] const ModelInfo& info() const override { return info_; }
  void predict(std::span<const std::string_view> texts, Predictions& out) const override;
  void save(ModelWriter& out) const override;

 private:
  ModelInfo info_;
  std::span<const fast::Bucket> buckets_;
  std::shared_ptr<const void> owner_;
  Heads heads_;
};

std::shared_ptr<const Model> builtin_fast_model();

}  // namespace doxa
