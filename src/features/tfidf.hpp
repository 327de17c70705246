#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "base/hash_table.hpp"
#include "features/sparse.hpp"
#include "features/terms.hpp"
#include "text/tokeniser.hpp"

namespace doxa {

// What makes a text's terms. A trained model stores it.
struct TermSettings {
  Cleaning cleaning;
  NgramRange words{1, 2};
  NgramRange characters;
};

struct TfidfSettings {
  TermSettings terms;
  std::size_t min_texts = 2;  // Higher makes a smaller model that knows fewer rare words.
  std::size_t max_terms = 2'000'000;
};

// Rows of (1 + log count) * idf with unit length, where idf = 1 + log((1 + n) / (1 + texts)).
class Tfidf {
 public:
  // Turns texts into rows. One per thread; it keeps its buffers between texts.
  class Encoder {
   public:
    explicit Encoder(const Tfidf& tfidf) : tfidf_(tfidf), tokeniser_(tfidf.settings_.cleaning) {}
    void append_row(std::string_view text, SparseRow& out);

   private:
    const Tfidf& tfidf_;
    Tokeniser tokeniser_;
    TermCounter counter_;
    std::vector<Term> terms_;
  };

  Tfidf(const TermSettings& settings, std::vector<Term> terms, std::vector<float> idf);
  static Tfidf fit(std::span<const std::string_view> texts, const TfidfSettings& settings);

  [[nodiscard]] const TermSettings& settings() const { return settings_; }
  [[nodiscard]] const std::vector<Term>& terms() const { return terms_; }
  [[nodiscard]] const std::vector<float>& idf() const { return idf_; }

 private:
  TermSettings settings_;
  std::vector<Term> terms_;
  std::vector<float> idf_;
  HashTable<Feature> features_;  // The value is the idf, which is never 0.
};

}  // namespace doxa
