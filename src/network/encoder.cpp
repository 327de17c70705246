#include "network/encoder.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace doxa {
namespace {

template <typename Id, typename Layer>
Id add(std::vector<Layer>& layers, Layer layer) {
  layers.push_back(std::move(layer));
  return static_cast<Id>(layers.size() - 1);
}

}  // namespace

Encoder::Encoder(EncoderConfig config, bool prefixed, bool with_head) : config_(std::move(config)) {
  const Architecture& architecture = *config_.architecture;
  const std::string prefix(prefixed ? architecture.prefix : "");
  const std::size_t width = config_.width;
  const auto table = [&](const char* name, std::size_t entries) {
    return add<EmbeddingId>(parameters_.embeddings,
                            {prefix + "embeddings." + name, entries, width});
  };
  const auto norm = [&](std::string name) {
    return add<NormId>(parameters_.norms, {std::move(name), width, config_.epsilon});
  };

  words_ = table("word_embeddings", config_.vocabulary);
  positions_ = table("position_embeddings", config_.positions);
  if (architecture.has_token_types) types_ = table("token_type_embeddings", config_.token_types);
  embedding_norm_ = norm(prefix + "embeddings.LayerNorm");

  const Architecture::LayerNames& names = architecture.layer;
  for (std::size_t i = 0; i < config_.layers; ++i) {
    const auto own = [&](std::string_view name) {
      return fmt::format("{}{}.{}.{}", prefix, names.list, i, name);
    };
    const auto linear = [&](std::vector<std::string> parts, std::size_t inputs,
                            std::size_t outputs) {
      return add<LinearId>(parameters_.linears, {std::move(parts), inputs, outputs, true});
    };
    layers_.push_back({.query = linear({own(names.query)}, width, width),
                       .key_value = linear({own(names.key), own(names.value)}, width, width),
                       .attention_output = linear({own(names.attention_output)}, width, width),
                       .attention_norm = norm(own(names.attention_norm)),
                       .up = linear({own(names.up)}, width, config_.inner_width),
                       .down = linear({own(names.down)}, config_.inner_width, width),
                       .output_norm = norm(own(names.output_norm))});
  }
  if (with_head) {
    const auto exact = [&](std::string_view name, std::size_t outputs) {
      return add<LinearId>(parameters_.linears, {{std::string(name)}, width, outputs, false});
    };
    head_ = {.hidden = exact(architecture.head.hidden, width),
             .output = exact(architecture.head.output, config_.labels.size())};
  }
}

Tensor Encoder::embed(const Operations& ops, const Sequences& input) const {
  const bool follow_padding = config_.architecture->positions_follow_padding;
  std::vector<std::int32_t> positions;
  positions.reserve(input.tokens.size());
  for (const std::uint32_t length : input.lengths) {
    std::int32_t next = follow_padding ? config_.padding_token + 1 : 0;
    for (std::uint32_t i = 0; i < length; ++i) {
      const bool is_padding =
          follow_padding && input.tokens[positions.size()] == config_.padding_token;
      positions.push_back(is_padding ? config_.padding_token : next++);
    }
  }
  std::vector<Lookup> lookups{{words_, input.tokens}, {positions_, positions}};
  const std::vector<std::int32_t> one_type(input.tokens.size());
  if (types_)
    lookups.push_back(
        {*types_, follow_padding || config_.token_types < 2 ? one_type : input.types});
  return ops.normalise(ops.embed(lookups), nullptr, embedding_norm_);
}

// `wanted` is the rows of `all` whose output is needed.
Tensor Encoder::apply(const Operations& ops, const Layer& layer, const Tensor& wanted,
                      const Tensor& all, const AttentionShape& shape) const {
  Tensor x = ops.attend(ops.linear(wanted, layer.query, Activation::none),
                        ops.linear(all, layer.key_value, Activation::none), shape);
  x = ops.normalise(ops.linear(x, layer.attention_output, Activation::none), wanted,
                    layer.attention_norm);
  const Tensor change =
      ops.linear(ops.linear(x, layer.up, config_.activation), layer.down, Activation::none);
  return ops.normalise(change, x, layer.output_norm);
}

Tensor Encoder::apply_all(const Operations& ops, std::span<const Layer> layers,
                          const Sequences& input) const {
  Tensor x = embed(ops, input);
  for (const Layer& layer : layers)
    x = apply(ops, layer, x, x, {input.lengths, input.lengths, config_.heads});
  return x;
}

Tensor Encoder::token_vectors(const Operations& ops, const Sequences& input) const {
  return apply_all(ops, layers_, input);
}

Tensor Encoder::first_vectors(const Operations& ops, const Sequences& input) const {
  const Tensor x = apply_all(ops, std::span(layers_).first(layers_.size() - 1), input);
  const std::vector<std::uint32_t> one_each(input.lengths.size(), 1);
  return apply(ops, layers_.back(), ops.first_rows(x, input.lengths), x,
               {one_each, input.lengths, config_.heads});
}

Tensor Encoder::logits(const Operations& ops, const Sequences& input) const {
  if (!head_) throw std::logic_error("this encoder was loaded without its classifier");
  const Tensor hidden =
      ops.linear(first_vectors(ops, input), head_->hidden, config_.architecture->head.activation);
  return ops.linear(hidden, head_->output, Activation::none);
}

}  // namespace doxa
