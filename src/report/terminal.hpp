#pragma once

#include <string>

#include "report/results.hpp"

namespace doxa {

std::string to_text(const Evaluation& evaluation);
std::string to_text(const StudyResult& study);

}  // namespace doxa
