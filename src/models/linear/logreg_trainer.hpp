#pragma once

#include <memory>

#include "models/recipe.hpp"
#include "models/trainer.hpp"

namespace doxa {

std::unique_ptr<Trainer> make_logreg_trainer(Recipe& recipe);

}  // namespace doxa
