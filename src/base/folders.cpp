#include "base/folders.hpp"

#include <pwd.h>
#include <unistd.h>

#include "base/environment.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

fs::path user_home() {
  if (const auto home = environment({"HOME"})) return *home;
  if (const passwd* user = getpwuid(getuid())) return user->pw_dir;
  throw InputError("there is no home folder to keep models in", "set XDG_CACHE_HOME to a folder");
}

}  // namespace

std::optional<fs::path> folder_setting(std::initializer_list<const char*> names) {
  const std::optional<std::string> value = environment(names);
  if (!value) return std::nullopt;
  if (*value == "~" || value->starts_with("~/")) return user_home().concat(value->substr(1));
  return fs::absolute(*value);
}

fs::path user_cache_folder() {
  const auto chosen = folder_setting({"XDG_CACHE_HOME"});
  return chosen ? *chosen : user_home() / ".cache";
}

fs::path cache_folder(const char* name) {
  const auto chosen = folder_setting({"DOXA_CACHE"});
  fs::path folder = (chosen ? *chosen : user_cache_folder() / "doxa") / name;
  std::error_code ignored;  // Writing there will say what is wrong.
  fs::create_directories(folder, ignored);
  return folder;
}

}  // namespace doxa
