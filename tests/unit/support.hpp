#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "base/files.hpp"
#include "base/parallel.hpp"
#include "doxa/error.hpp"

namespace doxa {

// A folder that is removed with all it holds.
class Scratch {
 public:
  Scratch() { std::filesystem::create_directories(folder_); }
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }
  [[nodiscard]] std::string file(const std::string& name, std::string_view bytes) const {
    write_file(path(name), bytes);
    return path(name);
  }

 private:
  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / ("doxa-test-" + std::to_string(getpid()));
};

class UsingThreads {
 public:
  explicit UsingThreads(std::size_t count) { set_thread_count(count); }
  ~UsingThreads() { set_thread_count(0); }
  UsingThreads(const UsingThreads&) = delete;
  UsingThreads& operator=(const UsingThreads&) = delete;
};

inline auto refuses_with(const std::string& words) {
  return testing::ThrowsMessage<InputError>(testing::HasSubstr(words));
}

}  // namespace doxa
