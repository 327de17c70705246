#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/fast/fast_terms.hpp"
#include "models/fast/term_table.hpp"

namespace doxa::fast {

using Lanes = std::array<float, lanes>;

// A text's terms, summarised channel by channel.
enum Summary : std::uint8_t {
  word_gains,   // The scaled sum of the words' positive values,
  word_losses,  // and of their negative ones.
  word_highest,
  word_lowest,
  pair_gains,
  pair_losses,
  pair_highest,
  pair_lowest,
  margin,    // The scaled sum of everything, squashed into (-1, 1). Its tag lane is 1.
  strength,  // The size of the margin.
  summary_count,
};
using Evidence = std::array<Lanes, summary_count>;

// `scratch` saves an allocation for each unknown word.
Evidence gather_evidence(const TextTerms& text, std::span<const Bucket> buckets,
                         std::vector<Term>& scratch);

}  // namespace doxa::fast
