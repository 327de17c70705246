#include "network/model_source.hpp"

#include <filesystem>
#include <utility>

#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/hub/hub_name.hpp"
#include "network/hub/hub_source.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

class FolderSource final : public ModelSource {
 public:
  explicit FolderSource(std::string folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::string& name() const override { return folder_; }
  [[nodiscard]] std::string revision() const override { return {}; }

  std::optional<std::string> find(const std::string& file) override {
    require_model_file(folder_, file);
    const fs::path path = fs::path(folder_) / file;
    // A broken link or a file that may not be read is not absent: reading it says what is wrong.
    std::error_code error;
    if (fs::symlink_status(path, error).type() == fs::file_type::not_found) return std::nullopt;
    return path.string();
  }

 private:
  std::string folder_;
};

}  // namespace

bool is_hub_name(const std::string& name) { return parse_hub_name(name).has_value(); }

std::unique_ptr<ModelSource> open_model_source(const std::string& name) {
  std::error_code error;
  if (fs::is_directory(name, error)) return std::make_unique<FolderSource>(name);
  if (const auto parsed = parse_hub_name(name)) return open_hub_source(name, *parsed);
  throw InputError(quote(name) + " is neither a folder nor a hub name",
                   "name a model's folder, or a hub model as OWNER/NAME or OWNER/NAME@REVISION");
}

}  // namespace doxa
