// probe-source MODEL FILE...: the revision, then a line for each file with its path or "absent".
#include <span>

#include "base/files.hpp"
#include "network/model_source.hpp"
#include "run_probe.hpp"

int main(int count, char** values) {
  return doxa::run_probe(count, values, [](const std::vector<std::string>& arguments) {
    const auto source = doxa::open_model_source(arguments.at(0));
    std::string lines = source->revision() + '\n';
    for (const std::string& file : std::span(arguments).subspan(1)) {
      lines += source->find(file).value_or("absent") + '\n';
    }
    doxa::write_file("-", lines);
  });
}
