#include "network/hub/hub_name.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

// The hub's own rules. "--" is excluded because it stands for "/" in the cache.
bool is_owner_or_repository(std::string_view part) {
  const auto is_word = [](char c) { return is_alphanumeric(c) || c == '_'; };
  return !part.empty() && part.size() <= 96 && is_word(part.front()) && is_word(part.back()) &&
         std::ranges::all_of(part, [&](char c) { return is_word(c) || is_one_of(c, "-."); }) &&
         part.find("--") == std::string_view::npos && part.find("..") == std::string_view::npos;
}

}  // namespace

std::optional<HubName> parse_hub_name(std::string_view name) {
  const std::size_t at = name.find('@');
  const std::string_view repository = name.substr(0, at);
  const std::string_view revision = at == std::string_view::npos ? "main" : name.substr(at + 1);
  const std::vector<std::string_view> parts = split(repository, '/');
  if (parts.size() > 2 || !std::ranges::all_of(parts, is_owner_or_repository) ||
      !stays_inside_folder(revision)) {
    return std::nullopt;
  }
  return HubName{.repository = std::string(repository), .revision = std::string(revision)};
}

bool is_hash(std::string_view text, std::size_t digits) {
  return text.size() == digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void require_model_file(const std::string& model, const std::string& file) {
  if (stays_inside_folder(file)) return;
  throw InputError({.file = model,
                    .cause = "names a file outside the model: " + quote(file),
                    .remedy = "use a model that keeps its files in its own folder"});
}

}  // namespace doxa
