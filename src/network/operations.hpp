#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

// A network is written once, over these operations, and a back end carries them out. They are
// coarse so that a back end can fuse the steps inside each.
namespace doxa {

enum class Activation : std::uint8_t { none, gelu, gelu_tanh, relu, tanh };

// The parameters that a network has, named as in its checkpoint. A layer is known by its position.
struct Parameters {
  struct Linear {
    std::vector<std::string> parts;  // Several layers with one input, side by side.
    std::size_t inputs;
    std::size_t outputs;  // Of each part.
    bool may_be_quantised;
  };
  struct Norm {
    std::string name;
    std::size_t width;
    float epsilon;
  };
  struct Embedding {
    std::string name;
    std::size_t entries;
    std::size_t width;
  };

  std::vector<Linear> linears;
  std::vector<Norm> norms;
  std::vector<Embedding> embeddings;
};

enum class LinearId : std::uint32_t {};
enum class NormId : std::uint32_t {};
enum class EmbeddingId : std::uint32_t {};

// A matrix in a back end's own form. The tokens of all sequences are its rows, with no padding.
class TensorData {
 public:
  virtual ~TensorData() = default;
};
using Tensor = std::shared_ptr<const TensorData>;

// The number of rows in each sequence.
using Lengths = std::span<const std::uint32_t>;

struct Lookup {
  EmbeddingId table;
  std::span<const std::int32_t> entries;  // One a row.
};

struct AttentionShape {
  Lengths queries;
  Lengths keys;
  std::size_t heads;
};

// A sequence's result never depends on the others that share its tensor. Threads can share one.
class Operations {
 public:
  virtual ~Operations() = default;

  // The sum of the lookups.
  [[nodiscard]] virtual Tensor embed(std::span<const Lookup> lookups) const = 0;
  [[nodiscard]] virtual Tensor linear(const Tensor& x, LinearId layer,
                                      Activation activation) const = 0;
  // Layer normalisation of x + residual. The residual may be null.
  [[nodiscard]] virtual Tensor normalise(const Tensor& x, const Tensor& residual,
                                         NormId layer) const = 0;
  // Scaled dot-product attention within each sequence. A row of `keys_values` is a key, then a
  // value.
  [[nodiscard]] virtual Tensor attend(const Tensor& queries, const Tensor& keys_values,
                                      const AttentionShape& shape) const = 0;

  // One row a sequence.
  [[nodiscard]] virtual Tensor first_rows(const Tensor& x, Lengths lengths) const = 0;
  [[nodiscard]] virtual Tensor mean_rows(const Tensor& x, Lengths lengths) const = 0;

  // Row by row.
  [[nodiscard]] virtual std::vector<float> values(const Tensor& x) const = 0;
};

}  // namespace doxa
