#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "features/terms.hpp"

namespace doxa {

struct TermFrequency {
  Term term;  // With its lowest bit set, as a HashTable keeps it.
  std::uint32_t texts;
};

// Appends the distinct terms of texts `begin` to `end` to `out`. Called from many threads.
using TermSource = std::function<void(std::size_t begin, std::size_t end, std::vector<Term>& out)>;

// The terms that occur in at least `min_texts` texts, commonest first, at most `max_terms` of
// them. The order does not depend on the number of threads.
std::vector<TermFrequency> count_terms(std::size_t texts, const TermSource& source,
                                       std::size_t min_texts, std::size_t max_terms);

}  // namespace doxa
