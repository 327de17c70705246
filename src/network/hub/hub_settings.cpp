#include "network/hub/hub_settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "base/environment.hpp"
#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_token_file_bytes = std::size_t{1} << 20U;

fs::path hub_home() {
  if (const auto home = folder_setting({"HF_HOME"})) return *home;
  return user_cache_folder() / "huggingface";
}

std::string stored_token() {
  const auto chosen = folder_setting({"HF_TOKEN_PATH"});
  const fs::path path = chosen ? *chosen : hub_home() / "token";
  // In a shared HF_HOME, the file may be another user's.
  return access(path.c_str(), R_OK) == 0 ? read_file(path, max_token_file_bytes) : "";
}

}  // namespace

fs::path hub_cache_folder() {
  const auto chosen = folder_setting({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"});
  return chosen ? *chosen : hub_home() / "hub";
}

bool hub_is_offline() {
  const auto value = environment({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
  return value && is_listed(to_lower(*value), "1 on yes true");
}

std::string hub_endpoint() {
  std::string endpoint = environment({"HF_ENDPOINT"}).value_or("https://huggingface.co");
  if (!endpoint.starts_with("https://") && !endpoint.starts_with("http://")) {
    throw InputError("HF_ENDPOINT is not a web address", "start it with https:// or http://");
  }
  while (endpoint.ends_with('/')) endpoint.pop_back();
  return endpoint;
}

std::string hub_token() {
  const auto chosen = environment({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
  std::string token(trim(chosen ? *chosen : stored_token()));
  if (!std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw InputError("the hub token holds spaces or characters that no token has",
                     "set HF_TOKEN to the token alone");
  }
  return token;
}

std::chrono::seconds hub_stall_timeout() {
  const auto seconds = parse_number(environment({"HF_HUB_DOWNLOAD_TIMEOUT"}).value_or("30"));
  if (!seconds || *seconds <= 0) {
    throw InputError("HF_HUB_DOWNLOAD_TIMEOUT is not a positive number", "set it in seconds");
  }
  return std::chrono::seconds(std::lround(std::clamp(*seconds, 1.0, 3600.0)));
}

}  // namespace doxa
