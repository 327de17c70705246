#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "text/subword/piece_table.hpp"

namespace doxa {

// One way to cut text into pieces. It has two steps because added tokens are sought between them.
class Segmenter {
 public:
  explicit Segmenter(PieceTable pieces) : pieces_(std::move(pieces)) {}
  virtual ~Segmenter() = default;

  // The result is a view of `text` or of `buffer`.
  virtual std::string_view normalise(std::string_view text, std::string& buffer) const = 0;
  virtual void encode(std::string_view normalised, std::vector<TokenId>& ids) const = 0;

  [[nodiscard]] const PieceTable& pieces() const { return pieces_; }

 private:
  PieceTable pieces_;
};

}  // namespace doxa
