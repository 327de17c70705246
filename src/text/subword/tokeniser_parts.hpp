#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "text/subword/added_tokens.hpp"
#include "text/subword/segmenter.hpp"
#include "text/subword/tokeniser_config.hpp"

namespace doxa {

inline constexpr std::size_t max_tokeniser_file_bytes = std::size_t{256} << 20U;

// What the files that hold a vocabulary say.
struct TokeniserParts {
  std::unique_ptr<const Segmenter> segmenter;
  std::map<TokenId, AddedToken> added{};  // By the id that the file states.
  std::vector<AddedToken> specials{};
  TokenFrame frame{};  // Only for the generic class.
};

inline TokenFrame bert_frame(TokenId first, TokenId separator) {
  return {{first}, {separator}, {separator}};
}

inline TokenFrame roberta_frame(TokenId first, TokenId separator) {
  return {{first}, {separator, separator}, {separator}};
}

TokeniserParts read_tokeniser_json(const std::string& path, const TokeniserConfig& config);

// vocab.txt, vocab.json with merges.txt, or sentencepiece.bpe.model, as the class requires.
TokeniserParts read_older_files(const FindFile& find, const TokeniserConfig& config,
                                const std::string& model);

}  // namespace doxa
