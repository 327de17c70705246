#pragma once

#include <memory>
#include <string>

#include "doxa/model.hpp"
#include "network/pretrained.hpp"

namespace doxa {

// A fine-tuned transformer from the hub or a folder. `label_map` names or merges its classes.
std::shared_ptr<const Model> load_pretrained_model(const std::string& name,
                                                   const std::string& label_map,
                                                   Precision precision);

}  // namespace doxa
