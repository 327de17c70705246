#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "network/weights/element_type.hpp"
#include "network/weights/weight_file.hpp"

namespace doxa {

// A run of elements in a file. Several tensors may view the same one.
struct Storage {
  const ElementType* type = nullptr;
  std::size_t offset = 0;  // In bytes.
  std::size_t size = 0;    // In elements.
};

// Which elements of a storage make up a tensor.
struct TensorLayout {
  std::size_t start = 0;
  std::vector<std::size_t> shape;
  std::vector<std::size_t> strides;
};

inline constexpr std::size_t max_tensor_rank = 16;

TensorLayout row_major(const WeightFile& file, std::vector<std::size_t> shape);
std::size_t element_count(const WeightFile& file, std::span<const std::size_t> shape);

class StoredTensor {
 public:
  // Refuses a layout that leaves the storage and a storage that leaves the file.
  StoredTensor(const WeightFile& file, Storage storage, TensorLayout layout);

  [[nodiscard]] bool is_floating_point() const { return storage_.type->read != nullptr; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return layout_.shape; }
  [[nodiscard]] std::size_t size() const { return size_; }

  // As Checkpoint::read. The caller keeps within size().
  void read(std::size_t first, std::span<float> out) const;

 private:
  struct Axis {
    std::size_t size, stride, out_stride;
  };

  void read_run(std::size_t start, std::span<float> out) const;
  void read_range(std::span<const Axis> axes, std::size_t start, std::size_t first,
                  std::span<float> out) const;
  void read_box(std::vector<Axis> axes, std::size_t start, float* out) const;
  static void copy_box(std::span<const Axis> axes, const float* in, float* out);

  const WeightFile* file_;
  Storage storage_;
  TensorLayout layout_;
  std::size_t size_;
  std::vector<Axis> strided_axes_;  // Empty if the elements are consecutive.
};

using StoredTensors = std::map<std::string, StoredTensor>;

}  // namespace doxa
