#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace doxa {

// A position in a list of class names.
using ClassId = std::int16_t;
inline constexpr ClassId no_class = -1;
inline constexpr std::size_t max_classes = 1000;

// negative, neutral, positive.
const std::vector<std::string>& standard_classes();

ClassId find_class(std::span<const std::string> classes, std::string_view name);

// Each name once: the standard classes in their order, then numbers by value, then the rest.
std::vector<std::string> ordered_classes(std::vector<std::string> names);

}  // namespace doxa
