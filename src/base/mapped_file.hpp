#pragma once

#include <string>
#include <string_view>

namespace doxa {

// A whole file in memory, shared with other processes that map it. Only for files that are
// replaced by renaming, never changed in place.
class MappedFile {
 public:
  explicit MappedFile(const std::string& path);
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  [[nodiscard]] std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace doxa
