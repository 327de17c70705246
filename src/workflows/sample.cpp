#include "workflows/sample.hpp"

#include "table/columns.hpp"
#include "workflows/output_guard.hpp"
#include "workflows/sheet.hpp"

namespace doxa {

std::size_t sample(const SampleRequest& request) {
  SamplePlan plan{.size = request.size, .seed = request.seed, .unit = parse_unit(request.unit)};
  guard_output(request.output, {request.input.path});
  Corpus corpus(request.input);
  if (!request.by.empty()) plan.by_column = named_column(corpus.table(), request.by, "--by");
  corpus.read();
  return write_sheet(corpus, plan, request.output, request.verbatim);
}

}  // namespace doxa
