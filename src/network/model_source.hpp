#pragma once

#include <memory>
#include <optional>
#include <string>

namespace doxa {

// Where a pretrained model's files are: a folder, or one commit of a hub repository.
class ModelSource {
 public:
  virtual ~ModelSource() = default;

  // As the user gave it, for messages.
  [[nodiscard]] virtual const std::string& name() const = 0;
  // The hub commit, or empty for a folder.
  [[nodiscard]] virtual std::string revision() const = 0;
  // The local path of a file such as "1_Pooling/config.json", fetched if need be.
  // Nothing if the model has no such file.
  virtual std::optional<std::string> find(const std::string& file) = 0;
};

// Whether `name` has the form of a hub name: REPO or OWNER/REPO, with an optional @REVISION.
bool is_hub_name(const std::string& name);

// A folder if one of that name exists, and otherwise a hub name.
std::unique_ptr<ModelSource> open_model_source(const std::string& name);

}  // namespace doxa
