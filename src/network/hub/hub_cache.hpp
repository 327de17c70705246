#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/descriptor.hpp"

namespace doxa {

// One repository's part of the cache that huggingface_hub keeps:
//   refs/REVISION          the commit that a branch or tag stood for when it was fetched
//   blobs/HASH             the content of files
//   snapshots/COMMIT/FILE  links to blobs
//   .no_exist/COMMIT/FILE  empty files that mark what the commit lacks
// Callers pass only names that they have checked.
class HubCache {
 public:
  using Path = std::filesystem::path;

  // Held while a blob is written and linked. Waits for any other process that holds it.
  class BlobLock {
   public:
    BlobLock(const HubCache& cache, const std::string& blob);

   private:
    Descriptor file_;
  };

  explicit HubCache(const std::string& repository);

  // Nothing unless the revision has been fetched before.
  [[nodiscard]] std::optional<std::string> commit_of(const std::string& revision) const;
  void record_commit(const std::string& revision, const std::string& commit) const;

  [[nodiscard]] Path snapshot_path(const std::string& commit, const std::string& file) const;
  // Creates the folder for it.
  [[nodiscard]] Path blob_path(const std::string& blob) const;
  void link(const std::string& commit, const std::string& file, const std::string& blob) const;

  // A mirror may lack a file that the hub has. What only a `mirror` denies is therefore kept
  // apart, for that mirror alone, and does not mislead huggingface_hub.
  [[nodiscard]] bool is_absent(const std::string& commit, const std::string& file,
                               const std::string& mirror) const;
  void record_absence(const std::string& commit, const std::string& file,
                      const std::optional<std::string>& mirror) const;

 private:
  [[nodiscard]] Path absences(const std::optional<std::string>& mirror) const;

  Path folder_;
};

}  // namespace doxa
