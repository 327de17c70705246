#pragma once

#include <unicode/umachine.h>

#include <optional>
#include <string>
#include <string_view>

namespace doxa {

struct BertCleaning {
  bool lowercase = true;
  std::optional<bool> strip_accents;  // Follows `lowercase` unless it is set.
  bool split_chinese = true;          // Each ideograph becomes a word.
};

// Replaces `out`. Control characters go, and all white space becomes plain spaces.
void clean_for_bert(std::string_view text, const BertCleaning& cleaning, std::string& out);

bool is_bert_punctuation(UChar32 character);

}  // namespace doxa
