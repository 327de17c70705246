#include "network/hub/hub_source.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/hash.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/hub/download.hpp"
#include "network/hub/hub_cache.hpp"
#include "network/hub/hub_client.hpp"
#include "network/hub/hub_settings.hpp"

namespace doxa {
namespace {

namespace fs = std::filesystem;

// Every model has this file, so asking for it shows whether a server has the model at all.
constexpr const char* landmark = "config.json";

class HubSource final : public ModelSource {
 public:
  HubSource(std::string name, HubName parsed)
      : name_(std::move(name)), parsed_(std::move(parsed)), cache_(parsed_.repository) {
    const std::optional<std::string> cached = cache_.commit_of(parsed_.revision);
    commit_ = cached ? *cached : fetch_commit();
  }

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] std::string revision() const override { return commit_; }

  std::optional<std::string> find(const std::string& file) override {
    require_model_file(name_, file);
    const fs::path path = cache_.snapshot_path(commit_, file);
    if (fs::exists(path)) return path.string();
    if (hub_is_offline() || cache_.is_absent(commit_, file, hub_endpoint())) return std::nullopt;

    const HubFile found = client().describe(commit_, file);
    // It means that the file is absent only from a server that does serve this commit.
    if (found.status == HubFile::Status::not_served) describe_landmark(commit_);
    store(found);
    if (found.status != HubFile::Status::present) return std::nullopt;
    return path.string();
  }

 private:
  // Made on first use, as it loads libcurl.
  HubClient& client() {
    if (!client_) client_ = std::make_unique<HubClient>(parsed_);
    return *client_;
  }

  HubFile describe_landmark(const std::string& revision) {
    HubFile found = client().describe(revision, landmark);
    if (found.status == HubFile::Status::not_served) {
      client().refuse(fmt::format("is not a folder, and {} does not serve such a model at {}",
                                  origin_of(hub_endpoint()), quote(revision)),
                      "check the name and HF_ENDPOINT; for a private model, set HF_TOKEN; or set "
                      "HF_HUB_OFFLINE=1 to use only what is cached");
    }
    return found;
  }

  std::string fetch_commit() {
    if (hub_is_offline()) {
      throw InputError({.file = name_,
                        .cause = "is neither a folder nor in the cache, and HF_HUB_OFFLINE is set",
                        .remedy = "check the name, or run once without HF_HUB_OFFLINE"});
    }
    const HubFile found = describe_landmark(parsed_.revision);
    store(found);
    cache_.record_commit(parsed_.revision, found.commit);
    return found.commit;
  }

  void store(const HubFile& file) {
    switch (file.status) {
      case HubFile::Status::present:
        store_content(file);
        break;
      case HubFile::Status::absent:
        cache_.record_absence(file.commit, file.name, std::nullopt);
        break;
      case HubFile::Status::not_served:
        cache_.record_absence(file.commit, file.name, hub_endpoint());
        break;
    }
  }

  void store_content(const HubFile& file) {
    const std::string blob = file.hash.empty()
                                 ? fmt::format("{}-{:016x}", file.commit, hash_bytes(file.name))
                                 : file.hash;
    const HubCache::BlobLock lock(cache_, blob);
    const fs::path path = cache_.blob_path(blob);
    if (!fs::exists(path)) download(client(), file, path);
    cache_.link(file.commit, file.name, blob);
  }

  std::string name_;
  HubName parsed_;
  HubCache cache_;
  std::unique_ptr<HubClient> client_;
  std::string commit_;
};

}  // namespace

std::unique_ptr<ModelSource> open_hub_source(const std::string& name, const HubName& parsed) {
  return std::make_unique<HubSource>(name, parsed);
}

}  // namespace doxa
