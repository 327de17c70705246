#pragma once

#include <string>
#include <string_view>

#include "base/padded_text.hpp"

namespace doxa {

// With entities, escapes and <br> decoded, for showing to a person.
std::string readable_text(std::string_view text);

// Brings the many ways of typing one text to one form: lower case, Unicode NFKC, plain
// apostrophes, HTML entities and literal \u escapes decoded, HTML tags removed.
// One per thread; it keeps its buffers between texts.
class Normaliser {
 public:
  // The result is valid, and the caller's to edit, until the next call.
  PaddedText& normalise(std::string_view text);

 private:
  // Lower-cases result_ in place; returns whether nothing more is needed.
  bool lowercase_plain_text();

  PaddedText result_;
  std::string unescaped_;
  std::string folded_;
};

}  // namespace doxa
