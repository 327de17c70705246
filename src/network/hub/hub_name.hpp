#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace doxa {

// Both parts are safe to use in a path.
struct HubName {
  std::string repository;  // REPO or OWNER/REPO.
  std::string revision;    // A branch, a tag or a commit.
};

std::optional<HubName> parse_hub_name(std::string_view name);

// Whether `text` is `digits` lower-case hexadecimal digits.
bool is_hash(std::string_view text, std::size_t digits);
inline constexpr std::size_t sha1_digits = 40;    // Commits, and files that git stores itself.
inline constexpr std::size_t sha256_digits = 64;  // Files in Git LFS.

// A model's own files can name others, so this refuses a `file` that would lie outside the model.
void require_model_file(const std::string& model, const std::string& file);

}  // namespace doxa
