#include "doxa/error.hpp"

#include <fmt/format.h>

#include <utility>

namespace doxa {
namespace {

std::string describe(const Problem& problem) {
  std::string text = problem.file;
  if (problem.row != 0) text += fmt::format(", row {}", problem.row);
  if (problem.line != 0) text += fmt::format(", line {}", problem.line);
  if (!text.empty()) text += ": ";
  text += problem.cause;
  if (!problem.remedy.empty()) text += "\n  Fix: " + problem.remedy;
  return text;
}

}  // namespace

InputError::InputError(Problem problem)
    : std::runtime_error(describe(problem)), problem_(std::move(problem)) {}

InputError::InputError(std::string cause, std::string remedy)
    : InputError(Problem{.cause = std::move(cause), .remedy = std::move(remedy)}) {}

}  // namespace doxa
