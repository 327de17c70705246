#pragma once

#include <string_view>

namespace doxa {

// Whether a spreadsheet that opens a CSV file would run this cell instead of showing it.
// Numbers and posts that merely start with a mention are not formulas.
bool is_formula(std::string_view cell);

}  // namespace doxa
