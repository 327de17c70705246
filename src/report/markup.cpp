#include "report/markup.hpp"

#include "base/strings.hpp"

namespace doxa {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (is_one_of(c, "&<>\"'")) {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    } else {
      escaped +=
          static_cast<unsigned char>(c) < ' ' && c != '\n' ? ' ' : c;  // XML forbids controls.
    }
  }
  return escaped;
}

}  // namespace doxa
