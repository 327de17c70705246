#pragma once

#include <cstdint>
#include <string>

#include "workflows/input_options.hpp"

namespace doxa {

struct SampleRequest {
  InputOptions input;
  std::size_t size = 0;
  std::string by;
  std::string unit = "posts";
  std::string output = "-";
  std::uint64_t seed = 0;
  bool verbatim = false;
};

// Writes a sheet to label, and returns its number of rows.
std::size_t sample(const SampleRequest& request);

}  // namespace doxa
