#pragma once

#include <chrono>
#include <filesystem>
#include <string>

// The environment variables of huggingface_hub, so that one set-up serves both.
namespace doxa {

std::filesystem::path hub_cache_folder();
bool hub_is_offline();
// Without a final slash.
std::string hub_endpoint();
// Empty if there is none.
std::string hub_token();
std::chrono::seconds hub_stall_timeout();

}  // namespace doxa
