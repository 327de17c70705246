#pragma once

#include <span>

#include "command.hpp"

namespace doxa::cli {

// Returns the command to run, or null if help or the version was asked for and printed.
const Command* parse_arguments(int argc, char** argv, std::span<const Command* const> commands,
                               Arguments& arguments);

}  // namespace doxa::cli
