#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/hash.hpp"
#include "base/hash_table.hpp"
#include "text/subword/subword_tokeniser.hpp"
#include "text/utf8.hpp"

namespace doxa {

inline constexpr TokenId no_token = -1;

// The ids of a vocabulary's pieces.
class PieceTable {
 public:
  // `file` is the name that errors give. `expected` counts pieces and their prefixes.
  PieceTable(std::string file, std::size_t expected);

  // A piece that is added twice keeps the later id.
  void add(std::string_view piece, std::size_t id);
  // For tables that `match` searches, which stops at the first text that starts no piece.
  void add_with_prefixes(std::string_view piece, std::size_t id);

  [[nodiscard]] TokenId find(std::string_view piece) const {
    return entries_.get(hash_word(piece)).id;
  }
  [[nodiscard]] TokenId require(std::string_view piece) const;

  // Calls visit(size, id) for each piece that starts `text`, shortest first.
  template <typename Visit>
  void match(std::string_view text, Visit visit) const {
    for (std::size_t size = 0; size < text.size();) {
      next_character(text, size);
      const Entry* entry = entries_.find(hash_word(text.substr(0, size)));
      if (entry == nullptr) return;
      if (entry->id != no_token) visit(size, entry->id);
    }
  }

  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::size_t id_limit() const { return id_limit_; }
  [[nodiscard]] std::size_t longest() const { return longest_; }

 private:
  struct Entry {
    TokenId id = no_token;
  };

  std::string file_;
  HashTable<Entry> entries_;
  std::size_t id_limit_ = 0;
  std::size_t longest_ = 0;
};

// An id as `file` states it. Throws if no vocabulary could be so large.
TokenId checked_id(std::size_t id, const std::string& file);

}  // namespace doxa
