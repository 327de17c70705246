#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "base/files.hpp"

namespace doxa {

// A file of weights. Nothing in it is trusted, so reads and arithmetic on its numbers are checked.
class WeightFile {
 public:
  explicit WeightFile(const std::string& path) : file_(path) {}

  [[nodiscard]] std::size_t size() const { return file_.size(); }
  void require_range(std::size_t offset, std::size_t bytes) const;

  void read(std::size_t offset, std::span<std::byte> out) const;
  [[nodiscard]] std::string text(std::size_t offset, std::size_t bytes) const;
  // An unsigned little-endian number of at most eight bytes.
  [[nodiscard]] std::size_t number(std::size_t offset, std::size_t bytes) const;

  [[nodiscard]] std::size_t sum(std::size_t a, std::size_t b) const;
  [[nodiscard]] std::size_t product(std::size_t a, std::size_t b) const;

  [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;
  [[noreturn]] void damaged(const std::string& detail) const;
  // For a file that may be sound, but holds something that Doxa does not read.
  [[noreturn]] void unsupported(const std::string& feature) const;

 private:
  RandomAccessFile file_;
};

// Reads the fields of a record one after another.
class FileCursor {
 public:
  FileCursor(const WeightFile& file, std::size_t position) : file_(&file), position_(position) {}

  [[nodiscard]] const WeightFile& file() const { return *file_; }
  [[nodiscard]] std::size_t position() const { return position_; }

  // Returns the position of the bytes skipped.
  std::size_t skip(std::size_t bytes);
  std::string text(std::size_t bytes);
  std::size_t number(std::size_t bytes);

 private:
  const WeightFile* file_;
  std::size_t position_;
  std::string buffer_;
  std::size_t buffer_start_ = 0;
};

}  // namespace doxa
