#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "features/terms.hpp"

namespace doxa::fast {

// What the model knows of a term, one number a channel.
enum Channel : std::uint8_t {
  to_negative,      // Its own pull from neutral towards each pole,
  to_positive,      // learned from three-class tweets.
  tweet_weight,     // Its weight in a two-class model of tweets,
  tweet_odds,       // and its plain log-odds among them.
  review_weight,    // Its weight in a two-class model of reviews.
  valence,          // What the word lists say of it,
  negated_valence,  // or of the word that it negates.
  tag_lane,         // Not a channel: 16 bits of the term's hash, never 0.
};
inline constexpr std::size_t lanes = 8;
inline constexpr float channel_unit = 1.0F / 1024;

using Slot = std::array<std::int16_t, lanes>;

// A term can only be in one bucket, and a bucket is one cache line.
using Bucket = std::array<Slot, 4>;

inline std::size_t bucket_of(Term term, std::size_t buckets) {
  return ((term >> 32U) * buckets) >> 32U;
}

inline std::int16_t tag_of(Term term) { return static_cast<std::int16_t>((term >> 16U) | 1U); }

inline constexpr Slot unknown_term{};

inline const Slot& find_term(std::span<const Bucket> buckets, Term term) {
  const Bucket& bucket = buckets[bucket_of(term, buckets.size())];
  // Arithmetic, because the processor could not predict which slot matches.
  std::size_t place = 0;
  for (std::size_t i = 0; i < bucket.size(); ++i) {
    place |= (i + 1) * static_cast<std::size_t>(bucket[i][tag_lane] == tag_of(term));
  }
  const std::array<const Slot*, 8> slots{&unknown_term, bucket.data(), &bucket[1],
                                         &bucket[2],    &bucket[3],    &unknown_term,
                                         &unknown_term, &unknown_term};
  return *slots[place];
}

}  // namespace doxa::fast
