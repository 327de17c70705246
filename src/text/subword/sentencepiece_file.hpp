#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/subword/unigram.hpp"

namespace doxa {

// Views into the bytes of a SentencePiece unigram model.
struct SentencePieceFile {
  std::vector<ScoredPiece> pieces;
  std::vector<std::string_view> symbols;  // The control and user-defined pieces among them.
  std::string_view character_map;
};

// `path` is the name that errors give.
SentencePieceFile parse_sentencepiece(std::string_view bytes, const std::string& path);

}  // namespace doxa
