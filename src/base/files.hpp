#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/descriptor.hpp"

// A path of "-" is standard input or output.
namespace doxa {

class ByteSource {
 public:
  virtual ~ByteSource() = default;
  // Fills `out` unless the input ends first; returns the number of bytes read.
  virtual std::size_t read(char* out, std::size_t size) = 0;
  // The part of the underlying file read so far; nothing for a pipe.
  [[nodiscard]] virtual std::optional<double> fraction_read() const = 0;
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;
  virtual void write(std::string_view bytes) = 0;
  // Until this returns, a file keeps its earlier content. A sink destroyed first leaves no trace.
  virtual void commit() = 0;
};

// Threads can share one. Unlike a mapping, it keeps nothing resident.
class RandomAccessFile {
 public:
  explicit RandomAccessFile(const std::string& path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Descriptor& descriptor() const { return file_; }
  // Fills `out`, or returns false if the file ends first.
  [[nodiscard]] bool read(std::size_t offset, std::span<std::byte> out) const;

 private:
  std::string path_;
  Descriptor file_;
  std::size_t size_;
};

std::string display_name(const std::string& path);

std::unique_ptr<ByteSource> open_input(const std::string& path);
std::unique_ptr<ByteSink> open_output(const std::string& path);

std::string read_all(ByteSource& source);
// Refuses a file of more than `limit` bytes without reading it.
std::string read_file(const std::string& path, std::size_t limit);
void write_file(const std::string& path, std::string_view bytes);

// Whether `path` is relative and made of plain names, so that it is safe to append to a folder.
bool stays_inside_folder(std::string_view path);

// Throws if `output` is `input` under any name: a link, another spelling or a redirection.
void refuse_to_overwrite(const std::string& input, const std::string& output);

}  // namespace doxa
