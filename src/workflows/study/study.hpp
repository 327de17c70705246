#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/results.hpp"
#include "workflows/input_options.hpp"

namespace doxa {

struct StudyRequest {
  InputOptions input;
  std::string folder;
  std::string sheet;  // A filled-in sheet, used instead of a label column.
  std::vector<std::string>
      models;  // Compared with the built-in ones; without labels, the one used.
  std::string precision;
  std::string recipe;                  // Trained on the labels; chosen by language when empty.
  std::vector<std::string> overrides;  // Of the recipe's settings.
  std::string by;
  std::string unit;  // "posts" when empty, unless the sheet was drawn otherwise.
  std::uint64_t seed = 0;
  bool verbatim = false;
};

// The main job. Writes report.html, scored.csv and summary.json into the folder, and
// to-label.csv if the shares could not be corrected.
StudyResult run_study(const StudyRequest& request);

}  // namespace doxa
