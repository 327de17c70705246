#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/classes.hpp"

namespace doxa {

struct Labels {
  std::vector<std::string> classes;
  std::vector<ClassId> of_row;  // no_class where there is no label.
  // Of those, the rows that someone looked at: marked as unsure, or dropped by the label map.
  std::vector<std::size_t> undecided_rows{};
  bool used_map = false;  // Whether the label map had a number among these labels.

  // Renumbers the rows for a list that holds every present class.
  void adopt_classes(const std::vector<std::string>& wider);
};

// "negative", "neutral" or "positive" for their usual spellings.
std::optional<std::string_view> standard_class(std::string_view label);

// What a user's "0=negative,4=positive" calls a label, if it has it.
std::optional<std::string> mapped_label(const std::string& label_map, std::string_view label);

// Turns a column of labels as people write them into classes. `label_map` is the user's
// "0=negative,4=positive", or "keep" to take numbers as names. A mapping that is assumed is
// announced; one that would be a guess, and a likely typo, are errors that name `file` and the row.
Labels read_labels(std::span<const std::string_view> cells, const std::string& label_map,
                   const std::string& file);

}  // namespace doxa
