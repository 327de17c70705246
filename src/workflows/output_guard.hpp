#pragma once

#include <string>
#include <vector>

namespace doxa {

// Whether `path` is a labelling sheet in which someone has written a label.
bool holds_labels(const std::string& path);

// Throws if writing `output` would destroy one of `inputs` (empty names are ignored) or such a
// sheet.
void guard_output(const std::string& output, const std::vector<std::string>& inputs);

}  // namespace doxa
