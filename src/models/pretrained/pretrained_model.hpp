#pragma once

#include <memory>
#include <string>

#include "doxa/model.hpp"
#include "models/model_options.hpp"

namespace doxa {

// A fine-tuned transformer from the hub or a folder.
std::shared_ptr<const Model> load_pretrained_model(const std::string& name,
                                                   const ModelOptions& options);

}  // namespace doxa
