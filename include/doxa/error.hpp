#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace doxa {

// What is wrong with the user's input and how to mend it.
struct Problem {
  std::string file{};
  std::size_t row = 0;   // Data rows count from 1; 0 when no one row is at fault.
  std::size_t line = 0;  // The line in a text file, where it is known.
  std::string cause{};
  std::string remedy{};
};

// Bad usage or input. Any other exception is a fault of Doxa or of the machine.
class InputError : public std::runtime_error {
 public:
  explicit InputError(Problem problem);
  InputError(std::string cause, std::string remedy);

  [[nodiscard]] const Problem& problem() const { return problem_; }

 private:
  Problem problem_;
};

}  // namespace doxa
