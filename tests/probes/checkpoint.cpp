// probe-checkpoint MODEL [PIECE]: for each tensor, a line with its name and shape and then its
// elements as raw floats, read PIECE at a time.
#include "network/checkpoint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/files.hpp"
#include "run_probe.hpp"

int main(int count, char** values) {
  return doxa::run_probe(count, values, [](const std::vector<std::string>& arguments) {
    const auto source = doxa::open_model_source(arguments.at(0));
    const auto checkpoint = doxa::open_checkpoint(doxa::find_weight_files(*source));
    const std::size_t piece = arguments.size() > 1 ? std::stoul(arguments[1]) : 1U << 20U;
    const auto out = doxa::open_output("-");
    std::vector<float> elements;
    for (const std::string& name : checkpoint->names()) {
      const auto shape = checkpoint->shape(name).value_or(std::vector<std::size_t>());
      out->write(fmt::format("{}\t{}\n", name, fmt::join(shape, " ")));
      const auto size = std::reduce(shape.begin(), shape.end(), std::size_t{1}, std::multiplies());
      for (std::size_t first = 0; first < size; first += piece) {
        elements.resize(std::min(piece, size - first));
        checkpoint->read(name, first, elements);
        out->write(
            {reinterpret_cast<const char*>(elements.data()), std::span(elements).size_bytes()});
      }
    }
  });
}
