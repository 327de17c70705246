#pragma once

#include <cstddef>

#include "text/subword/bert_text.hpp"
#include "text/subword/segmenter.hpp"

namespace doxa {

// BERT's segmenter: cuts the longest piece off the front of each word, again and again.
class WordPiece final : public Segmenter {
 public:
  static constexpr std::string_view continuation = "##";
  static constexpr std::size_t max_word_characters = 100;

  WordPiece(PieceTable pieces, std::string_view unknown, BertCleaning cleaning);

  std::string_view normalise(std::string_view text, std::string& buffer) const override;
  void encode(std::string_view normalised, std::vector<TokenId>& ids) const override;

 private:
  void encode_word(std::string_view word, std::vector<TokenId>& ids) const;
  bool append_pieces(std::string_view word, std::vector<TokenId>& ids) const;

  TokenId unknown_;
  BertCleaning cleaning_;
};

}  // namespace doxa
