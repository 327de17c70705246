#include "models/pretrained/output_classes.hpp"

#include <algorithm>

#include "base/progress.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

bool is_nameless(const std::string& label) {
  return parse_number(std::string_view(label).substr(to_lower(label).starts_with("label_") ? 6 : 0))
      .has_value();
}

// The other key that a map may give a label by: 0 for LABEL_0, and 4 for "4 stars".
std::string short_key(const std::string& label, std::size_t position) {
  if (is_nameless(label)) return parse_number(label) ? label : std::to_string(position);
  return label.substr(0, to_lower(label).find(" star"));
}

void refuse_other_heads(const EncoderConfig& config, const std::string& model) {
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
}

}  // namespace

Labels name_output_classes(const EncoderConfig& config, const std::string& label_map,
                           bool map_is_shared, const std::string& model) {
  refuse_other_heads(config, model);
  std::vector<std::string> names;
  std::vector<std::string> pairs;
  std::vector<std::string> unnamed;
  bool by_position = false;
  bool to_polarity = false;
  for (const std::string& label : config.labels) {
    std::optional<std::string> name = mapped_label(label_map, label);
    if (!name || parse_number(label)) {
      name = mapped_label(label_map, short_key(label, names.size()));
      by_position = by_position || (name && is_nameless(label));
    }
    if (name) pairs.push_back(label + '=' + *name);
    if (name ? name->empty() : !standard_class(label)) unnamed.push_back(label);
    to_polarity = to_polarity || (name && standard_class(*name));
    names.push_back(name.value_or(label));
  }

  const std::string remedy = "name each of " + quote_all(config.labels) +
                             " as the model's card does, as in --label-map " +
                             quote(config.labels[0] + "=negative,...");
  // A half-mapped scale would give scores that look right and are not.
  if (label_map != "keep" && !unnamed.empty() &&
      (to_polarity || std::ranges::any_of(unnamed, is_nameless))) {
    throw InputError({.file = model,
                      .cause = "it is not known what its class " + quote(unnamed[0]) + " means",
                      .remedy = remedy});
  }
  if (!map_is_shared && !label_map.empty() && label_map != "keep" &&
      split(label_map, ',').size() > pairs.size()) {
    throw InputError({.file = model,
                      .cause = "--label-map has a key that is not one of its classes",
                      .remedy = remedy});
  }
  if (!pairs.empty()) note("Reading the model's classes as " + join(pairs, ",") + ".");
  Labels labels =
      read_labels(std::vector<std::string_view>(names.begin(), names.end()), "keep", model);
  if (index_of(labels.of_row, no_class) || labels.classes.size() < 2) {
    throw InputError({.file = model,
                      .cause = "its outputs do not make two or more named classes",
                      .remedy = remedy});
  }
  labels.used_map = by_position;
  return labels;
}

}  // namespace doxa
