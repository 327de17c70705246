#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace doxa {

std::string escape_markup(std::string_view text);

// HTML or SVG. Every string that is formatted into it is escaped, so a user's text cannot become
// markup by a forgotten call. Only a literal pattern and other Markup go in as they are.
class Markup {
 public:
  template <typename... Arguments>
  Markup& add(const char* pattern, const Arguments&... arguments) {
    text_ += fmt::format(fmt::runtime(pattern), prepare(arguments)...);
    return *this;
  }

  // For the project's own embedded files.
  Markup& add_trusted(std::string_view markup) {
    text_ += markup;
    return *this;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  static const std::string& prepare(const Markup& markup) { return markup.text_; }
  static std::string prepare(std::string_view text) { return escape_markup(text); }
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  static Number prepare(Number number) {
    return number;
  }

  std::string text_;
};

template <typename... Arguments>
Markup markup(const char* pattern, const Arguments&... arguments) {
  Markup made;
  made.add(pattern, arguments...);
  return made;
}

}  // namespace doxa
