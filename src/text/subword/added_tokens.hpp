#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "text/subword/piece_table.hpp"

namespace doxa {

// A token such as "[MASK]", which is found in the text whole and never cut into pieces.
struct AddedToken {
  std::string text;
  bool normalised = false;  // Sought after normalising the text, not before.
  bool whole_word = false;
  bool takes_space_before = false;
  bool takes_space_after = false;
};

// Finds added tokens from the left, and the longest where several start together.
class AddedTokenFinder {
 public:
  explicit AddedTokenFinder(const std::string& file) : table_(file, 0) {}

  void add(const AddedToken& token, TokenId id);

  // Appends the ids of the tokens in `text`, and calls encode(stretch) for what lies around them.
  template <typename Encode>
  void split(std::string_view text, std::vector<TokenId>& ids, Encode encode) const {
    std::size_t done = 0;
    for (std::size_t at = 0; const std::optional<Match> match = next(text, done, at);) {
      if (done < match->start) encode(text.substr(done, match->start - done));
      ids.push_back(match->id);
      done = match->end;
    }
    if (done < text.size()) encode(text.substr(done));
  }

 private:
  struct Entry {
    AddedToken token;
    TokenId id;
  };
  struct Match {
    std::size_t start;
    std::size_t end;
    TokenId id;
  };

  // Searches from `at` and moves it on. The match takes no space from before `done`.
  std::optional<Match> next(std::string_view text, std::size_t done, std::size_t& at) const;

  std::vector<Entry> entries_;
  PieceTable table_;  // Gives positions in `entries_`.
  std::array<bool, 256> starts_a_token_{};
};

}  // namespace doxa
