#pragma once

#include <memory>
#include <string>

#include "doxa/model.hpp"

// Models that add up the values of the words and phrases they find, the longest match first.
// The sign of the sum is the class.
namespace doxa {

std::shared_ptr<const Model> make_afinn();

// A table whose first column is a word or phrase and whose second is a number, "positive" or
// "negative".
std::shared_ptr<const Model> load_word_list(const std::string& path);

}  // namespace doxa
