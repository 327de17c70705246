#include "models/lexicon/valences.hpp"

#include "base/strings.hpp"
#include "text/utf8.hpp"

namespace doxa {
namespace {

constexpr unsigned char vader_file[] = {
#embed "data/vader/lexicon.txt"
};
constexpr unsigned char emoji_file[] = {
#embed "data/vader/emoji.txt"
};
constexpr unsigned char afinn_file[] = {
#embed "data/afinn/AFINN-en-165.txt"
};

template <typename Entry, typename Make>
std::vector<Entry> read_pairs(std::string_view file, Make make) {
  std::vector<Entry> entries;
  for (const std::string_view line : split(trim(file), '\n')) {
    const std::size_t tab = line.find('\t');
    entries.push_back(make(line.substr(0, tab), line.substr(tab + 1)));
  }
  return entries;
}

Valence make_valence(std::string_view entry, std::string_view value) {
  return {entry, parse_number(value).value_or(0)};
}

}  // namespace

std::vector<Valence> vader_valences() {
  return read_pairs<Valence>(as_text(vader_file), make_valence);
}

std::vector<Valence> afinn_valences() {
  return read_pairs<Valence>(as_text(afinn_file), make_valence);
}

std::vector<EmojiName> vader_emoji_names() {
  return read_pairs<EmojiName>(
      as_text(emoji_file), [](std::string_view emoji, std::string_view name) {
        std::size_t at = 0;
        return EmojiName{static_cast<char32_t>(next_character(emoji, at)), name};
      });
}

}  // namespace doxa
