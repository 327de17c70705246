#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

#include "base/descriptor.hpp"

namespace doxa {

// Records of a key and some numbers, appended to a file as they are made. It is only a help: if the
// file cannot be had, or another run holds it, it does nothing. Not for use by two threads at once.
class Journal {
 public:
  using Visit = std::function<void(std::uint64_t key, std::span<const float> numbers)>;

  // Visits the records of an earlier run, up to the first that a kill or a crash damaged.
  Journal(std::filesystem::path path, std::size_t width, const Visit& visit);

  ~Journal();
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;

  // `numbers` has `width` for each key.
  void append(std::span<const std::uint64_t> keys, std::span<const float> numbers);
  void remove();

 private:
  std::filesystem::path path_;
  std::size_t width_;
  Descriptor file_;
};

}  // namespace doxa
