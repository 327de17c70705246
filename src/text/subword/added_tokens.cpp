#include "text/subword/added_tokens.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace doxa {
namespace {

// What \w matches in a regular expression.
bool is_word_character(UChar32 character) {
  return u_isUAlphabetic(character) != 0 ||
         u_hasBinaryProperty(character, UCHAR_JOIN_CONTROL) != 0 ||
         (U_GET_GC_MASK(character) & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) != 0;
}

// The character that ends at text[at], moving `at` to its start.
UChar32 previous_character(std::string_view text, std::size_t& at) {
  std::size_t start = at = utf8_prefix(text, at - 1).size();
  return next_character(text, start);
}

bool touches_a_word(std::string_view text, std::size_t start, std::size_t end) {
  return (start > 0 && is_word_character(previous_character(text, start))) ||
         (end < text.size() && is_word_character(next_character(text, end)));
}

std::size_t start_of_spaces(std::string_view text, std::size_t start, std::size_t limit) {
  for (std::size_t at = start; at > limit && u_isUWhiteSpace(previous_character(text, at)) != 0;) {
    start = at;
  }
  return start;
}

std::size_t end_of_spaces(std::string_view text, std::size_t end) {
  for (std::size_t at = end; at < text.size() && u_isUWhiteSpace(next_character(text, at)) != 0;) {
    end = at;
  }
  return end;
}

}  // namespace

void AddedTokenFinder::add(const AddedToken& token, TokenId id) {
  if (token.text.empty()) return;
  table_.add_with_prefixes(token.text, entries_.size());
  starts_a_token_[static_cast<unsigned char>(token.text[0])] = true;
  entries_.push_back({token, id});
}

std::optional<AddedTokenFinder::Match> AddedTokenFinder::next(std::string_view text,
                                                              std::size_t done,
                                                              std::size_t& at) const {
  if (entries_.empty()) return std::nullopt;
  while (at < text.size()) {
    const std::size_t start = at++;
    if (!starts_a_token_[static_cast<unsigned char>(text[start])]) continue;
    const Entry* found = nullptr;
    table_.match(text.substr(start), [&](std::size_t size, TokenId position) {
      found = &entries_[position];
      at = start + size;
    });
    if (found == nullptr || (found->token.whole_word && touches_a_word(text, start, at))) continue;
    return Match{found->token.takes_space_before ? start_of_spaces(text, start, done) : start,
                 found->token.takes_space_after ? end_of_spaces(text, std::max(at, done)) : at,
                 found->id};
  }
  return std::nullopt;
}

}  // namespace doxa
