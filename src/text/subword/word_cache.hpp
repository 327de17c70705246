#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/hash.hpp"
#include "text/subword/subword_tokeniser.hpp"

namespace doxa {

// Remembers the ids of recent words, in one table a thread that all tokenisers share.
class WordCache {
 public:
  // Appends the word's ids, by calling `encode()` unless they are remembered.
  template <typename Encode>
  void append(std::string_view word, std::vector<TokenId>& ids, Encode encode) const {
    const std::uint64_t key = hash_pair(hash_word(word), owner_);
    Entry& entry = entry_for(key);
    if (entry.key == key) {
      for (std::size_t i = 0; i < entry.size; ++i) ids.push_back(entry.ids[i]);
      return;
    }
    const std::size_t start = ids.size();
    encode();
    if (ids.size() - start > entry.ids.size()) return;
    entry.key = key;
    entry.size = static_cast<std::uint32_t>(ids.size() - start);
    std::copy_n(ids.data() + start, entry.size, entry.ids.data());
  }

 private:
  struct Entry {
    std::uint64_t key = 0;
    std::uint32_t size = 0;
    std::array<TokenId, 5> ids{};
  };

  static Entry& entry_for(std::uint64_t key) {
    constexpr std::size_t size = 1U << 14U;  // 512 KiB, to stay in a core's own cache.
    thread_local std::vector<Entry> entries(size);
    return entries[key % size];
  }

  static inline std::atomic<std::uint64_t> owners = 0;
  std::uint64_t owner_ = ++owners;  // Not an address, which a later tokeniser could reuse.
};

}  // namespace doxa
