#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "network/model_source.hpp"

namespace doxa {

// A pretrained model's tensors, read from disk on demand. Threads can share it.
class Checkpoint {
 public:
  virtual ~Checkpoint() = default;

  [[nodiscard]] virtual std::vector<std::string> names() const = 0;
  // Nothing if there is no such floating-point tensor.
  [[nodiscard]] virtual std::optional<std::vector<std::size_t>> shape(
      const std::string& name) const = 0;
  // Fills `out` with elements in row-major order, starting at element `first`. Memory use does not
  // grow with the size of the file.
  virtual void read(const std::string& name, std::size_t first, std::span<float> out) const = 0;
};

// The local files that hold a model's weights, fetched if need be: safetensors if it has them,
// otherwise pytorch_model.bin; whole or in shards. Throws if it has none.
std::vector<std::string> find_weight_files(ModelSource& source);

std::unique_ptr<const Checkpoint> open_checkpoint(const std::vector<std::string>& weight_files);

}  // namespace doxa
