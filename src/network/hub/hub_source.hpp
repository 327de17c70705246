#pragma once

#include <memory>
#include <string>

#include "network/hub/hub_name.hpp"
#include "network/model_source.hpp"

namespace doxa {

// A revision that is in the cache keeps its commit, and the hub is asked only for what the cache
// cannot answer. Results therefore never change because a model's author pushed to its branch.
std::unique_ptr<ModelSource> open_hub_source(const std::string& name, const HubName& parsed);

}  // namespace doxa
