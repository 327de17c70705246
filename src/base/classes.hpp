#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "doxa/model.hpp"

namespace doxa {

inline constexpr std::size_t max_classes = 1000;

// negative, neutral, positive.
const std::vector<std::string>& standard_classes();

ClassId find_class(std::span<const std::string> classes, std::string_view name);

// Each name once: the standard classes in their order, then numbers by value, then the rest.
std::vector<std::string> ordered_classes(std::vector<std::string> names);

}  // namespace doxa
