#pragma once

#include <string>

namespace doxa {

// Only transformers use these.
struct ModelOptions {
  std::string label_map{};
  std::string precision{};
  bool map_is_shared = false;  // With a file's labels.
};

}  // namespace doxa
