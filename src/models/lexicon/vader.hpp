#pragma once

#include <memory>

#include "doxa/model.hpp"

namespace doxa {

// VADER (Hutto and Gilbert, 2014), equal to vaderSentiment 3.3.2, quirks included.
std::shared_ptr<const Model> make_vader();

}  // namespace doxa
