#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "network/encoder_config.hpp"
#include "network/operations.hpp"

namespace doxa {

// Token sequences, end to end.
struct Sequences {
  std::vector<std::int32_t> tokens;
  std::vector<std::int32_t> types;  // 1 in the second text of a pair.
  std::vector<std::uint32_t> lengths;
};

// BERT, DistilBERT, RoBERTa and XLM-R, for any back end. It holds no weights.
class Encoder {
 public:
  // `prefixed` is whether the checkpoint's names start with the architecture's prefix.
  Encoder(EncoderConfig config, bool prefixed, bool with_head);

  [[nodiscard]] const EncoderConfig& config() const { return config_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }

  [[nodiscard]] Tensor token_vectors(const Operations& ops, const Sequences& input) const;
  // The first token's vector alone, which spares most of the last layer.
  [[nodiscard]] Tensor first_vectors(const Operations& ops, const Sequences& input) const;
  [[nodiscard]] Tensor logits(const Operations& ops, const Sequences& input) const;

 private:
  struct Layer {
    LinearId query;
    LinearId key_value;
    LinearId attention_output;
    NormId attention_norm;
    LinearId up;
    LinearId down;
    NormId output_norm;
  };
  struct Head {
    LinearId hidden;
    LinearId output;
  };

  [[nodiscard]] Tensor embed(const Operations& ops, const Sequences& input) const;
  [[nodiscard]] Tensor apply(const Operations& ops, const Layer& layer, const Tensor& wanted,
                             const Tensor& all, const AttentionShape& shape) const;
  [[nodiscard]] Tensor apply_all(const Operations& ops, std::span<const Layer> layers,
                                 const Sequences& input) const;

  EncoderConfig config_;
  Parameters parameters_;
  EmbeddingId words_{};
  EmbeddingId positions_{};
  std::optional<EmbeddingId> types_;
  NormId embedding_norm_{};
  std::vector<Layer> layers_;
  std::optional<Head> head_;
};

}  // namespace doxa
