#include "workflows/train.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/progress.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "models/registry.hpp"
#include "models/scorer.hpp"
#include "text/utf8.hpp"
#include "workflows/labelled_rows.hpp"
#include "workflows/output_guard.hpp"

namespace doxa {

TrainResult train(const TrainRequest& request) {
  const std::string language = parse_language(request.input.language);
  const std::unique_ptr<Trainer> trainer = make_trainer(Recipe(request.recipe, request.overrides));
  guard_output(request.output, {request.input.path, request.recipe});
  const std::unique_ptr<ByteSink> sink = open_output(request.output);

  const LabelledRows rows = read_labelled_rows(request.input);
  Dataset data{.classes = rows.labels.classes};
  for (std::size_t row = 0; row < rows.cells.size(); ++row) {
    if (rows.labels.of_row[row] == no_class || is_blank(rows.cells[row])) continue;
    data.texts.push_back(rows.cells[row]);
    data.labels.push_back(rows.labels.of_row[row]);
  }
  if (std::ranges::adjacent_find(data.labels, std::not_equal_to()) == data.labels.end()) {
    throw InputError({.file = rows.file,
                      .cause = "the rows with a text and a label have fewer than two classes",
                      .remedy = "add examples of another class; the labels found are " +
                                quote_all(data.classes)});
  }
  data.language = common_language(data.texts, language);

  note("Training " + request.recipe + " on " + counted(data.texts.size(), "row") + " ...");
  const std::string bytes = model_to_bytes(*trainer->train(data, request.seed));
  sink->write(bytes);
  sink->commit();
  return {.rows = data.texts.size(),
          .unused_rows = rows.cells.size() - data.texts.size(),
          .classes = data.classes,
          .bytes = bytes.size()};
}

}  // namespace doxa
