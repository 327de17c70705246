#pragma once

#include <string_view>

namespace doxa {

// What GPT-2's pattern matches at the start of a text, which must not be empty:
//   's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
std::string_view first_gpt2_word(std::string_view text);

}  // namespace doxa
