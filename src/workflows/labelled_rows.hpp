#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "table/labels.hpp"
#include "workflows/input_options.hpp"

namespace doxa {

// A whole file's labels, beside one other column.
struct LabelledRows {
  std::string file;
  std::vector<Batch> batches;
  std::string column;                   // The other column's name,
  std::vector<std::string_view> cells;  // and its cells.
  Labels labels;
};

// The other column is `against` if given, and otherwise the text. Throws if no row has a label.
LabelledRows read_labelled_rows(const InputOptions& input, const std::string& against = "");

}  // namespace doxa
