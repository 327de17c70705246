#include "text/subword/word_piece.hpp"

#include "base/strings.hpp"

namespace doxa {

WordPiece::WordPiece(PieceTable pieces, std::string_view unknown, BertCleaning cleaning)
    : Segmenter(std::move(pieces)),
      unknown_(this->pieces().require(unknown)),
      cleaning_(cleaning) {}

std::string_view WordPiece::normalise(std::string_view text, std::string& buffer) const {
  clean_for_bert(text, cleaning_, buffer);
  return buffer;
}

void WordPiece::encode(std::string_view normalised, std::vector<TokenId>& ids) const {
  std::size_t word = 0;
  for (std::size_t at = 0; at < normalised.size();) {
    if (is_alphanumeric(normalised[at])) {
      ++at;
      continue;
    }
    const std::size_t start = at;
    const UChar32 character = next_character(normalised, at);
    if (character != ' ' && !is_bert_punctuation(character)) continue;
    encode_word(normalised.substr(word, start - word), ids);
    if (character != ' ') encode_word(normalised.substr(start, at - start), ids);
    word = at;
  }
  encode_word(normalised.substr(word), ids);
}

void WordPiece::encode_word(std::string_view word, std::vector<TokenId>& ids) const {
  const std::size_t start = ids.size();
  const bool too_long =
      word.size() > max_word_characters && utf8_length(word) > max_word_characters;
  if (too_long || !append_pieces(word, ids)) {
    ids.resize(start);
    ids.push_back(unknown_);
  }
}

// False if some part of the word is in no piece.
bool WordPiece::append_pieces(std::string_view word, std::vector<TokenId>& ids) const {
  thread_local std::string marked;
  std::string_view rest = word;
  for (std::size_t mark = 0; rest.size() > mark; mark = continuation.size()) {
    std::string_view piece = rest.substr(0, pieces().longest());
    while (piece.size() > mark && pieces().find(piece) == no_token) {
      piece = utf8_prefix(piece, piece.size() - 1);
    }
    if (piece.size() <= mark) return false;
    ids.push_back(pieces().find(piece));
    word.remove_prefix(piece.size() - mark);
    if (word.empty()) break;
    rest = marked.assign(continuation).append(word);
  }
  return true;
}

}  // namespace doxa
