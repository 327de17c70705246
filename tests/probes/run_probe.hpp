#pragma once

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "base/progress.hpp"
#include "doxa/error.hpp"

namespace doxa {

// Runs body(arguments), with the notes and exit statuses of the real program.
template <typename Body>
int run_probe(int count, char** arguments, Body body) {
  try {
    show_notes(true);
    body(std::vector<std::string>(arguments + 1, arguments + count));
    return 0;
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return dynamic_cast<const InputError*>(&error) == nullptr ? 1 : 2;
  }
}

}  // namespace doxa
