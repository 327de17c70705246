#pragma once

#include <string>

#include "report/results.hpp"

namespace doxa {

// report.html.
std::string study_page(const StudyResult& study);

}  // namespace doxa
