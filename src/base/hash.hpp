#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// Model files and labelling sheets store these hashes: changing one changes those formats.
namespace doxa {

static_assert(std::endian::native == std::endian::little, "stored hashes assume little-endian");

// XXH3, for whole texts and files.
std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

// Order matters: hash_pair(a, b) differs from hash_pair(b, a).
inline std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
  // Both constants hold 0xFF, which no UTF-8 text does, so a word cannot zero the product.
  const __uint128_t product =
      static_cast<__uint128_t>(first ^ 0x9E37FFB97F4A7C15ULL) * (second ^ 0xD6E8FEB8FF59FD93ULL);
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

// hash_word for a word that is followed by at least 16 readable bytes: no branch on its length.
inline std::uint64_t hash_padded_word(const char* word, std::size_t size) {
  if (size > 16) return hash_bytes({word, size});
  static constexpr auto masks = [] {
    std::array<std::uint8_t, 32> bytes{};
    std::fill_n(bytes.begin(), 16, 0xFF);
    return bytes;
  }();
  std::array<std::uint64_t, 2> halves{};
  std::array<std::uint64_t, 2> keep{};
  std::memcpy(halves.data(), word, 16);
  std::memcpy(keep.data(), &masks[16 - size], 16);
  const std::uint64_t mixed = hash_pair(halves[0] & keep[0], halves[1] & keep[1]);
  return hash_pair(mixed, size);
}

inline std::uint64_t hash_word(std::string_view word) {
  if (word.size() > 16) return hash_bytes(word);
  std::array<char, 16> padded{};
  std::ranges::copy(word, padded.begin());
  return hash_padded_word(padded.data(), word.size());
}

}  // namespace doxa
