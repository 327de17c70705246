#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace doxa {

// These ignore the locale, unlike <cctype>.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_letter(char c) { return is_lower(c) || is_upper(c); }
constexpr bool is_alphanumeric(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + 'a' - 'A') : c; }

constexpr bool is_one_of(char c, std::string_view set) {
  return std::ranges::find(set, c) != set.end();
}

// Whether `word` is among the space-separated `words`.
bool is_listed(std::string_view word, std::string_view words);

std::string_view trim(std::string_view text);  // ASCII and no-break spaces.
std::string to_lower(std::string_view text);   // ASCII letters only.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator = ", ");

// A finite number that fills the whole text.
std::optional<double> parse_number(std::string_view text);
// The same, with a decimal comma or point.
std::optional<double> parse_decimal(std::string_view text);

// Insertions, deletions, substitutions and swaps of neighbours, in bytes.
std::size_t edit_distance(std::string_view a, std::string_view b);

// At most `bytes` bytes, cut between characters.
std::string_view utf8_prefix(std::string_view text, std::size_t bytes);
std::size_t utf8_length(std::string_view text);
bool is_utf8(std::string_view text);

// A user's value as a message shows it: in quotes, shortened, without control characters.
std::string quote(std::string_view value);
std::string quote_all(std::span<const std::string> values);

// 1234567 as "1,234,567".
std::string with_commas(std::size_t count);
// "1 row", "2,000 rows".
std::string counted(std::size_t count, std::string_view noun);

template <typename Items, typename Item>
std::optional<std::size_t> index_of(const Items& items, const Item& item) {
  const auto found = std::ranges::find(items, item);
  if (found == items.end()) return std::nullopt;
  return static_cast<std::size_t>(found - items.begin());
}

// The bytes of an #embed array.
template <std::size_t Size>
std::string_view as_text(const unsigned char (&bytes)[Size]) {
  return {reinterpret_cast<const char*>(bytes), Size};
}

}  // namespace doxa
