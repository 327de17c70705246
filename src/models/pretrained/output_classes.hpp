#pragma once

#include <string>

#include "network/encoder_config.hpp"
#include "table/labels.hpp"

namespace doxa {

// The class of each of a classifier's outputs, from its own names and the user's `label_map`.
// It never guesses. `used_map` in the result is set only if the map named an output by its bare
// position, as 0 for LABEL_0. Unless `map_is_shared` with a file's labels, every key must be used.
Labels name_output_classes(const EncoderConfig& config, const std::string& label_map,
                           bool map_is_shared, const std::string& model);

}  // namespace doxa
