// Usage: probe-tokens FOLDER MODEL_TYPE, with one JSON string a line on standard input.
// Prints each text's ids as a line of JSON, then an object with the frame and other facts.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <chrono>
#include <filesystem>
#include <iostream>

#include "doxa/error.hpp"
#include "text/subword/subword_tokeniser.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void probe(const std::filesystem::path& folder, const std::string& model_type) {
  std::vector<std::string> sought;
  const doxa::FindFile find = [&](const std::string& name) -> std::optional<std::string> {
    sought.push_back(name);
    if (!std::filesystem::exists(folder / name)) return std::nullopt;
    return folder / name;
  };
  Clock::time_point start = Clock::now();
  const auto tokeniser = doxa::load_subword_tokeniser(find, model_type, folder);
  const Seconds loading = Clock::now() - start;

  Seconds encoding{};
  simdjson::dom::parser parser;
  std::vector<doxa::TokenId> ids;
  for (std::string line; std::getline(std::cin, line); ids.clear()) {
    const std::string_view text = parser.parse(line);
    start = Clock::now();
    tokeniser->encode(text, ids);
    encoding += Clock::now() - start;
    fmt::println("{}", ids);
  }

  const doxa::TokenFrame& frame = tokeniser->frame();
  fmt::println(R"({{"opening": {}, "between": {}, "closing": {}, "id_limit": {}, "sought": {}, )"
               R"("load_seconds": {}, "encode_seconds": {}}})",
               frame.opening, frame.between, frame.closing, tokeniser->id_limit(), sought,
               loading.count(), encoding.count());
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw doxa::InputError("wrong arguments", "probe-tokens FOLDER MODEL_TYPE");
  std::ios::sync_with_stdio(false);
  probe(arguments[1], arguments[2]);
  return 0;
} catch (const doxa::InputError& error) {
  std::cerr << error.what() << '\n';
  return 2;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
