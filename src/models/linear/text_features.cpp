#include "models/linear/text_features.hpp"

#include <algorithm>
#include <cmath>

#include "models/registry.hpp"

namespace doxa {
namespace {

NgramRange read_range(Recipe& recipe, const std::string& key, NgramRange fallback) {
  const auto [shortest, longest] =
      recipe.range(key, {fallback.shortest, fallback.longest}, max_ngram);
  return {shortest, longest};
}

}  // namespace

FeatureSettings FeatureSettings::from(Recipe& recipe) {
  FeatureSettings settings;
  TfidfSettings& tfidf = settings.tfidf;
  Cleaning& cleaning = tfidf.terms.cleaning;
  cleaning.punctuation = recipe.flag("cleaning.punctuation", cleaning.punctuation);
  cleaning.names = recipe.flag("cleaning.names", cleaning.names);
  tfidf.terms.words = read_range(recipe, "features.word_ngrams", tfidf.terms.words);
  tfidf.terms.characters = read_range(recipe, "features.char_ngrams", tfidf.terms.characters);
  tfidf.min_texts = recipe.count("features.min_texts", tfidf.min_texts, 1, 1'000'000);
  tfidf.max_terms = recipe.count("features.max_terms", tfidf.max_terms, 1, 100'000'000);
  if (const std::string base = recipe.text("features.base", ""); !base.empty()) {
    settings.base = load_model(base);
    const ModelInfo& info = settings.base->info();
    if (!info.has_probabilities || info.costly_fingerprint)
      recipe.refuse("features.base", "fast or a .doxa file");
  } else if (tfidf.terms.words.longest == 0 && tfidf.terms.characters.longest == 0) {
    recipe.refuse("features.word_ngrams", "[1, 2], or set features.char_ngrams");
  }
  return settings;
}

TextFeatures::Rows::Rows(const TextFeatures& features, std::span<const std::string_view> texts)
    : texts_(texts),
      encoder_(features.tfidf_),
      first_base_column_(static_cast<std::uint32_t>(features.tfidf_.terms().size())) {
  if (features.base_) features.base_->predict(texts, base_);
}

void TextFeatures::Rows::append(std::size_t text, SparseRow& out) {
  encoder_.append_row(texts_[text], out);
  if (base_.width == 0) return;
  // Centred, and bounded so that one confident mistake of the base model cannot dominate.
  const auto logarithm = [](float p) { return std::log(p + 0.005F); };
  float mean = 0;
  for (const float p : base_.values_of(text))
    mean += logarithm(p) / static_cast<float>(base_.width);
  std::uint32_t column = first_base_column_;
  for (const float p : base_.values_of(text))
    out.push_back({column++, 0.5F * (logarithm(p) - mean)});
}

TextFeatures TextFeatures::fit(std::span<const std::string_view> texts,
                               const FeatureSettings& settings) {
  return {Tfidf::fit(texts, settings.tfidf), settings.base};
}

std::size_t TextFeatures::columns() const {
  return tfidf_.terms().size() + (base_ ? base_->info().classes.size() : 0);
}

SparseMatrix TextFeatures::matrix(std::span<const std::string_view> texts) const {
  return {texts.size(), columns(), [&](std::size_t begin, std::size_t end) {
            return [rows = Rows(*this, texts.subspan(begin, end - begin)), begin](
                       std::size_t row, SparseRow& out) mutable { rows.append(row - begin, out); };
          }};
}

void TextFeatures::save(ModelWriter& out) const {
  const TermSettings& settings = tfidf_.settings();
  out.write_number(settings.cleaning.punctuation ? 1 : 0);
  out.write_number(settings.cleaning.names ? 1 : 0);
  for (const NgramRange& range : {settings.words, settings.characters}) {
    out.write_number(range.shortest);
    out.write_number(range.longest);
  }
  out.write_array(std::span(tfidf_.terms()));
  out.write_array(std::span(tfidf_.idf()));
  out.write_number(base_ ? 1 : 0);
  if (base_) base_->save(out);
}

TextFeatures TextFeatures::read(ModelReader& in) {
  TermSettings settings;
  settings.cleaning.punctuation = in.read_number(1) != 0;
  settings.cleaning.names = in.read_number(1) != 0;
  for (NgramRange* range : {&settings.words, &settings.characters}) {
    range->shortest = static_cast<std::uint32_t>(in.read_number(max_ngram));
    range->longest = static_cast<std::uint32_t>(in.read_number(max_ngram));
  }
  const auto terms = in.read_array<Term>();
  const auto idf = in.read_floats();
  in.require(terms.size() == idf.size() &&
             std::ranges::all_of(idf, [](float value) { return value >= 1; }));
  std::shared_ptr<const Model> base = in.read_number(1) != 0 ? read_model(in) : nullptr;
  return {Tfidf(settings, {terms.begin(), terms.end()}, {idf.begin(), idf.end()}), std::move(base)};
}

}  // namespace doxa
