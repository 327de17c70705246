#pragma once

#include "network/weights/stored_tensor.hpp"

namespace doxa {

StoredTensors list_safetensors(const WeightFile& file);

}  // namespace doxa
