#include "models/fast/evidence.hpp"

#include <hwy/highway.h>

#include <cmath>

namespace doxa::fast {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A slot is one 128-bit vector on every processor.
class Pool {
 public:
  void add(const Slot& slot) {
    const auto values = LoadU(Shorts(), slot.data());
    highest_ = Max(highest_, values);
    lowest_ = Min(lowest_, values);
    widen_into(gains_, Max(values, Zero(Shorts())));
    widen_into(losses_, Min(values, Zero(Shorts())));
  }

  // Fills gains, losses, highest and lowest.
  void summarise(float scale, std::span<Lanes, 4> out) const {
    Sums highest = zeros();
    Sums lowest = zeros();
    widen_into(highest, highest_);
    widen_into(lowest, lowest_);
    store(gains_, scale, out[0]);
    store(losses_, scale, out[1]);
    store(highest, 1.0F / 3, out[2]);
    store(lowest, 1.0F / 3, out[3]);
  }

 private:
  using Shorts = hn::FixedTag<std::int16_t, lanes>;
  using Ints = hn::FixedTag<std::int32_t, lanes / 2>;
  using Floats = hn::FixedTag<float, lanes / 2>;
  struct Sums {
    hn::Vec<Ints> lower;
    hn::Vec<Ints> upper;
  };

  static Sums zeros() { return {Zero(Ints()), Zero(Ints())}; }
  static void widen_into(Sums& sums, hn::Vec<Shorts> values) {
    sums.lower += PromoteLowerTo(Ints(), values);
    sums.upper += PromoteUpperTo(Ints(), values);
  }
  static void store(const Sums& sums, float scale, Lanes& out) {
    const auto unit = Set(Floats(), scale * channel_unit);
    StoreU(ConvertTo(Floats(), sums.lower) * unit, Floats(), out.data());
    StoreU(ConvertTo(Floats(), sums.upper) * unit, Floats(), &out[lanes / 2]);
  }

  Sums gains_ = zeros();
  Sums losses_ = zeros();
  hn::Vec<Shorts> highest_ = Zero(Shorts());
  hn::Vec<Shorts> lowest_ = Zero(Shorts());
};

void prefetch(std::span<const Bucket> buckets, Term term) {
  __builtin_prefetch(&buckets[bucket_of(term, buckets.size())]);
}

// A known word's slot already includes its spelling.
Slot from_spelling(const Word& word, std::span<const Bucket> buckets, std::vector<Term>& terms) {
  const float weight = spelling_terms(word, terms);
  for (const Term term : terms) prefetch(buckets, term);
  std::array<std::int32_t, lanes> sums{};
  for (const Term term : terms) {
    const Slot& slot = find_term(buckets, term);
    for (std::size_t lane = 0; lane < lanes; ++lane) sums[lane] += slot[lane];
  }
  Slot slot{};
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    slot[lane] = static_cast<std::int16_t>(
        static_cast<std::int32_t>(weight * static_cast<float>(sums[lane])));
  }
  return slot;
}

}  // namespace

Evidence gather_evidence(const TextTerms& text, std::span<const Bucket> buckets,
                         std::vector<Term>& scratch) {
  for (const Word& word : text.words()) prefetch(buckets, word.term);
  for (const Term pair : text.pairs()) prefetch(buckets, pair);
  const float scale = text.scale();
  Evidence evidence;

  Pool words;
  for (const Word& word : text.words()) {
    const Slot& slot = find_term(buckets, word.term);
    words.add(&slot != &unknown_term ? slot : from_spelling(word, buckets, scratch));
  }
  words.summarise(scale, std::span(evidence).subspan<word_gains, 4>());
  Pool pairs;
  for (const Term pair : text.pairs()) pairs.add(find_term(buckets, pair));
  pairs.summarise(scale, std::span(evidence).subspan<pair_gains, 4>());

  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const float sum = evidence[word_gains][lane] + evidence[word_losses][lane] +
                      evidence[pair_gains][lane] + evidence[pair_losses][lane];
    evidence[margin][lane] = sum / std::sqrt(1 + sum * sum);
    evidence[strength][lane] = std::abs(evidence[margin][lane]);
  }
  evidence[margin][tag_lane] = 1;
  return evidence;
}

}  // namespace doxa::fast
