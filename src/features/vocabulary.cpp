#include "features/vocabulary.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/hash_table.hpp"
#include "base/parallel.hpp"

namespace doxa {
namespace {

constexpr unsigned shard_bits = 6;
constexpr std::size_t shard_count = 1U << shard_bits;

struct Shard {
  std::mutex mutex;
  HashTable<std::uint32_t> counts;

  void add(const std::vector<Term>& terms) {
    constexpr std::size_t ahead = 16;
    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i + ahead < terms.size()) counts.prefetch(terms[i + ahead]);
      ++counts[terms[i]];
    }
  }
};

}  // namespace

std::vector<TermFrequency> count_terms(std::size_t texts, const TermSource& source,
                                       std::size_t min_texts, std::size_t max_terms) {
  std::vector<Shard> shards(shard_count);
  const std::size_t grain = std::clamp<std::size_t>(texts / 64, 64, 4096);
  parallel_ranges(texts, grain, [&](std::size_t begin, std::size_t end) {
    thread_local std::vector<Term> terms;
    thread_local std::array<std::vector<Term>, shard_count> by_shard;
    terms.clear();
    source(begin, end, terms);
    for (const Term term : terms) by_shard[term >> (64 - shard_bits)].push_back(term);
    for (std::size_t step = 0; step < shard_count; ++step) {
      // Each block starts at another shard, so that threads do not queue behind one another.
      const std::size_t shard = (step + 29 * (begin / grain)) % shard_count;
      shards[shard].add(by_shard[shard]);
      by_shard[shard].clear();
    }
  });

  std::vector<std::vector<TermFrequency>> kept(shard_count);
  parallel_for(shard_count, [&](std::size_t shard) {
    shards[shard].counts.for_each([&](Term term, std::uint32_t count) {
      if (count >= min_texts) kept[shard].push_back({term, count});
    });
    shards[shard].counts = HashTable<std::uint32_t>();
    std::ranges::sort(kept[shard], {}, &TermFrequency::term);
  });
  std::vector<TermFrequency> vocabulary;
  for (const auto& part : kept) vocabulary.insert(vocabulary.end(), part.begin(), part.end());
  std::ranges::stable_sort(vocabulary, std::greater(), &TermFrequency::texts);
  vocabulary.resize(std::min(vocabulary.size(), max_terms));
  return vocabulary;
}

}  // namespace doxa
