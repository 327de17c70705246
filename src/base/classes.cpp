#include "base/classes.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/strings.hpp"

namespace doxa {

const std::vector<std::string>& standard_classes() {
  static const std::vector<std::string> classes{"negative", "neutral", "positive"};
  return classes;
}

ClassId find_class(std::span<const std::string> classes, std::string_view name) {
  const auto index = index_of(classes, name);
  return index ? static_cast<ClassId>(*index) : no_class;
}

std::vector<std::string> ordered_classes(std::vector<std::string> names) {
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::tuple(index_of(standard_classes(), name).value_or(standard_classes().size()),
                      parse_number(name).value_or(std::numeric_limits<double>::max()), name);
  });
  names.erase(std::ranges::unique(names).begin(), names.end());
  return names;
}

}  // namespace doxa
