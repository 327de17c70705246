#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "network/weights/weight_file.hpp"

namespace doxa {

struct ElementType {
  std::string_view safetensors_name;
  std::string_view torch_storage;
  std::size_t bytes;
  // Reads consecutive elements from a byte offset. Null for whole numbers, which are not weights.
  void (*read)(const WeightFile& file, std::size_t offset, std::span<float> out) = nullptr;
};

// Null if no type has that name in that format.
const ElementType* find_element_type(std::string_view ElementType::* format, std::string_view name);

}  // namespace doxa
