#include "models/pretrained/pretrained_model.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/progress.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "models/probabilities.hpp"
#include "table/labels.hpp"

namespace doxa {
namespace {

bool is_nameless(const std::string& label) {
  return parse_number(std::string_view(label).substr(to_lower(label).starts_with("label_") ? 6 : 0))
      .has_value();
}

// Each output's class. A map may give an unnamed output as LABEL_0 or as plain 0.
Labels name_classes(const EncoderConfig& config, const std::string& label_map,
                    const std::string& model) {
  if (config.labels.empty()) {
    throw InputError({.file = model,
                      .cause = "has no trained classifier, so it cannot label texts",
                      .remedy = "name a model that was fine-tuned for sentiment, such as best"});
  }
  if (!config.has_exclusive_classes) {
    throw InputError({.file = model,
                      .cause = "gives a number or several labels a text, not one class",
                      .remedy = "use a single-label classifier"});
  }
  std::vector<std::string> names;
  std::vector<std::string> pairs;
  for (const std::string& label : config.labels) {
    std::optional<std::string> name = mapped_label(label_map, label);
    if (!name && is_nameless(label)) name = mapped_label(label_map, std::to_string(names.size()));
    if (label_map != "keep" && (name ? name->empty() : is_nameless(label))) {
      const bool three = config.labels.size() == 3;
      throw InputError(
          {.file = model,
           .cause = "does not say what its class " + quote(label) + " means",
           .remedy = std::string("look it up in the model's card and name every class, as in "
                                 "--label-map LABEL_0=negative,") +
                     (three ? "LABEL_1=neutral,LABEL_2=positive" : "LABEL_1=positive")});
    }
    if (name) pairs.push_back(label + '=' + *name);
    names.push_back(name.value_or(label));
  }
  if (!pairs.empty()) note("Reading the model's classes as " + join(pairs, ",") + ".");
  const Labels labels =
      read_labels(std::vector<std::string_view>(names.begin(), names.end()), "keep", model);
  if (index_of(labels.of_row, no_class) || labels.classes.size() < 2) {
    throw InputError({.file = model,
                      .cause = "its outputs do not make two or more named classes",
                      .remedy = "name them with --label-map"});
  }
  return labels;
}

// A config does not give the language. A vocabulary made for English is small, and holds common
// English words whole.
bool reads_only_english(const SubwordTokeniser& tokeniser) {
  constexpr std::string_view sentence =
      "the weather was terrible yesterday although everyone thought their neighbors would enjoy "
      "walking through the village";
  std::vector<TokenId> ids;
  tokeniser.encode(sentence, ids);
  return tokeniser.id_limit() < 70'000 && ids.size() <= split(sentence, ' ').size() + 2;
}

// As the Cardiff models' cards prescribe, since they saw no real name or link in training.
std::string with_placeholders(std::string_view text) {
  std::string changed;
  for (std::string_view word : split(text, ' ')) {
    if (word.size() > 1 && word.starts_with('@')) word = "@user";
    if (word.starts_with("http")) word = "http";
    changed += word;
    changed += ' ';
  }
  changed.pop_back();
  return changed;
}

bool is_from_cardiff(const std::string& name) {
  return name.find("cardiffnlp") != std::string::npos ||
         name.find("twitter-roberta") != std::string::npos ||
         name.find("twitter-xlm") != std::string::npos;
}

class PretrainedModel final : public Model {
 public:
  PretrainedModel(ModelSource& source, const EncoderConfig& config, const std::string& label_map,
                  Precision precision)
      : outputs_(name_classes(config, label_map, source.name())),
        wants_placeholders_(is_from_cardiff(source.name()) || is_from_cardiff(config.trained_from)),
        network_(source, config, Pretrained::Use::classifying, precision),
        info_(probability_model_info(outputs_.classes,
                                     reads_only_english(network_.tokeniser()) ? "en" : "")) {
    info_.revision = source.revision();
    std::uint64_t fingerprint = hash_pair(network_.fingerprint(), wants_placeholders_ ? 1 : 0);
    for (const ClassId id : outputs_.of_row)
      fingerprint = hash_pair(fingerprint, hash_word(outputs_.classes[id]));
    info_.costly_fingerprint = fingerprint;
  }

  [[nodiscard]] const ModelInfo& info() const override { return info_; }

  void predict(std::span<const std::string_view> texts, Predictions& out) const override {
    std::vector<std::string> changed;
    if (wants_placeholders_)
      std::ranges::transform(texts, std::back_inserter(changed), with_placeholders);
    const std::vector<std::string_view> views(changed.begin(), changed.end());
    std::vector<float> logits = network_.logits(wants_placeholders_ ? views : texts);

    out.resize(texts.size(), info_.classes.size());
    std::ranges::fill(out.values, 0);
    const std::size_t width = outputs_.of_row.size();
    for (std::size_t text = 0; text < texts.size(); ++text) {
      const std::span<float> own = std::span(logits).subspan(text * width, width);
      softmax(own);
      for (std::size_t output = 0; output < width; ++output)
        out.values_of(text)[outputs_.of_row[output]] += own[output];
    }
    decide_from_probabilities(info_, out);
  }

 private:
  Labels outputs_;
  bool wants_placeholders_;
  Pretrained network_;
  ModelInfo info_;
};

}  // namespace

std::shared_ptr<const Model> load_pretrained_model(const std::string& name,
                                                   const std::string& label_map,
                                                   Precision precision) {
  const std::unique_ptr<ModelSource> source = open_model_source(name);
  return std::make_shared<PretrainedModel>(*source, read_encoder_config(*source), label_map,
                                           precision);
}

}  // namespace doxa
