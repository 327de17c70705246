#pragma once

#include <string>

#include "doxa/error.hpp"

namespace doxa {

inline InputError damaged_tokeniser(const std::string& file, const std::string& cause) {
  return InputError({.file = file,
                     .cause = cause,
                     .remedy = "the file is damaged or cut short; download or copy it again"});
}

inline InputError unsupported_tokeniser(const std::string& file, const std::string& component) {
  return InputError({.file = file,
                     .cause = "needs " + component + ", which Doxa does not support",
                     .remedy = "choose a model that tokenises as BERT, RoBERTa or XLM-R does"});
}

}  // namespace doxa
