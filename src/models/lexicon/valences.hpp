#pragma once

#include <cmath>
#include <string_view>
#include <vector>

namespace doxa {

struct Valence {
  std::string_view entry;
  double value;
};

struct EmojiName {
  char32_t emoji;
  std::string_view name;
};

// The built-in word lists, in their published order; data/README.md gives their sources.
std::vector<Valence> vader_valences();
std::vector<Valence> afinn_valences();
std::vector<EmojiName> vader_emoji_names();

// Brings a sum of valences into (-1, 1), as VADER does.
inline double normalise_valence(double sum) { return sum / std::sqrt(sum * sum + 15); }

}  // namespace doxa
