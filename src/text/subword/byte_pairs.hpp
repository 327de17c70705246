#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "text/subword/segmenter.hpp"
#include "text/subword/word_cache.hpp"

namespace doxa {

// RoBERTa's segmenter: starts each word as bytes, and merges neighbours in a learned order.
class BytePairs final : public Segmenter {
 public:
  // With `leading_space`, a text's first word is encoded like those that follow a space.
  BytePairs(PieceTable pieces, bool leading_space);

  // Earlier merges apply first. `file` is the name that errors give.
  void add_merge(std::string_view left, std::string_view right, const std::string& file);
  // The same, from the form "left right".
  void add_merge(std::string_view line, const std::string& file);

  std::string_view normalise(std::string_view text, std::string& buffer) const override;
  void encode(std::string_view normalised, std::vector<TokenId>& ids) const override;

 private:
  struct Merge {
    std::uint32_t rank = 0;
    TokenId result = no_token;
  };

  void encode_word(std::string_view word, std::vector<TokenId>& ids) const;

  std::array<TokenId, 256> byte_ids_{};
  HashTable<Merge> merges_;
  std::uint32_t next_rank_ = 0;
  bool leading_space_;
  WordCache cache_;
};

}  // namespace doxa
