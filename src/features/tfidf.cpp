#include "features/tfidf.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "features/vocabulary.hpp"

namespace doxa {
namespace {

void find_terms(std::span<const Token> tokens, const TermSettings& settings,
                std::vector<Term>& terms) {
  terms.clear();
  append_word_ngrams(tokens, settings.words, terms);
  if (settings.characters.longest == 0) return;
  for (const Token& token : tokens) append_character_ngrams(token.text, settings.characters, terms);
}

float damped(std::uint32_t count) {
  static const auto small = [] {
    std::array<float, 32> values{};
    for (std::size_t n = 1; n < values.size(); ++n) values[n] = 1 + std::log(static_cast<float>(n));
    return values;
  }();
  return count < small.size() ? small[count] : 1 + std::log(static_cast<float>(count));
}

}  // namespace

Tfidf::Tfidf(const TermSettings& settings, std::vector<Term> terms, std::vector<float> idf)
    : settings_(settings),
      terms_(std::move(terms)),
      idf_(std::move(idf)),
      features_(terms_.size()) {
  constexpr std::size_t ahead = 16;
  for (std::uint32_t i = 0; i < terms_.size(); ++i) {
    if (i + ahead < terms_.size()) features_.prefetch(terms_[i + ahead]);
    features_[terms_[i]] = {i, idf_[i]};
  }
}

Tfidf Tfidf::fit(std::span<const std::string_view> texts, const TfidfSettings& settings) {
  const auto source = [&](std::size_t begin, std::size_t end, std::vector<Term>& out) {
    Tokeniser tokeniser(settings.terms.cleaning);
    TermCounter counter;
    std::vector<Term> terms;
    for (const std::string_view text : texts.subspan(begin, end - begin)) {
      find_terms(tokeniser.tokenise(text), settings.terms, terms);
      counter.deduplicate(terms);
      out.insert(out.end(), terms.begin(), terms.end());
    }
  };
  std::vector<Term> terms;
  std::vector<float> idf;
  for (const auto [term, count] :
       count_terms(texts.size(), source, settings.min_texts, settings.max_terms)) {
    terms.push_back(term);
    idf.push_back(static_cast<float>(
        1 + std::log((1.0 + static_cast<double>(texts.size())) / (1.0 + count))));
  }
  return {settings.terms, std::move(terms), std::move(idf)};
}

void Tfidf::Encoder::append_row(std::string_view text, SparseRow& out) {
  find_terms(tokeniser_.tokenise(text), tfidf_.settings_, terms_);
  for (const Term term : terms_) tfidf_.features_.prefetch(term);
  const std::span<const std::uint32_t> counts = counter_.deduplicate(terms_);

  const std::size_t first = out.size();
  std::size_t end = first;
  out.resize(first + terms_.size());
  float squares = 0;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    Feature feature = tfidf_.features_.get(terms_[i]);
    feature.value *= damped(counts[i]);
    squares += feature.value * feature.value;
    out[end] = feature;
    end += feature.value != 0 ? 1 : 0;
  }
  out.resize(end);
  const float scale = 1 / std::sqrt(squares);
  for (Feature& feature : std::span(out).subspan(first)) feature.value *= scale;
}

}  // namespace doxa
