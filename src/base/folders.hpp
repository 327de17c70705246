#pragma once

#include <filesystem>
#include <initializer_list>
#include <optional>

namespace doxa {

// The folder that the first set variable names, with a leading ~ expanded.
std::optional<std::filesystem::path> folder_setting(std::initializer_list<const char*> names);

// $XDG_CACHE_HOME, or ~/.cache.
std::filesystem::path user_cache_folder();

// A folder in $DOXA_CACHE, or in "doxa" under the user's cache, made if it can be. Whatever is in
// it may be deleted at any time.
std::filesystem::path cache_folder(const char* name);

}  // namespace doxa
