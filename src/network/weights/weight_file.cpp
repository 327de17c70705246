#include "network/weights/weight_file.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "doxa/error.hpp"

namespace doxa {
namespace {

constexpr std::size_t buffer_bytes = 16384;

std::size_t little_endian(const std::string& bytes) {
  std::size_t value = 0;
  std::memcpy(&value, bytes.data(), std::min(sizeof value, bytes.size()));
  return value;
}

}  // namespace

void WeightFile::require_range(std::size_t offset, std::size_t bytes) const {
  if (sum(offset, bytes) > size()) damaged("it ends before its contents do");
}

void WeightFile::read(std::size_t offset, std::span<std::byte> out) const {
  require_range(offset, out.size());
  if (!file_.read(offset, out)) damaged("it shrank while it was being read");
}

std::string WeightFile::text(std::size_t offset, std::size_t bytes) const {
  require_range(offset, bytes);  // Before the memory is asked for.
  std::string result(bytes, '\0');
  read(offset, std::as_writable_bytes(std::span(result)));
  return result;
}

std::size_t WeightFile::number(std::size_t offset, std::size_t bytes) const {
  return little_endian(text(offset, bytes));
}

std::size_t WeightFile::sum(std::size_t a, std::size_t b) const {
  if (__builtin_add_overflow(a, b, &a)) damaged("an offset is impossibly large");
  return a;
}

std::size_t WeightFile::product(std::size_t a, std::size_t b) const {
  if (__builtin_mul_overflow(a, b, &a)) damaged("a size is impossibly large");
  return a;
}

void WeightFile::refuse(const std::string& cause, const std::string& remedy) const {
  throw InputError({.file = file_.path(), .cause = cause, .remedy = remedy});
}

void WeightFile::damaged(const std::string& detail) const {
  refuse("is cut short or damaged: " + detail, "delete it and download or copy it again");
}

void WeightFile::unsupported(const std::string& feature) const {
  refuse("holds " + feature + ", which Doxa does not read",
         "if you trust the file, save its weights as safetensors in fp32, fp16 or bf16");
}

std::size_t FileCursor::skip(std::size_t bytes) {
  file_->require_range(position_, bytes);
  return std::exchange(position_, position_ + bytes);
}

std::string FileCursor::text(std::size_t bytes) {
  const std::size_t start = skip(bytes);
  if (position_ > buffer_start_ + buffer_.size()) {
    buffer_ = file_->text(start, std::clamp(buffer_bytes, bytes, file_->size() - start));
    buffer_start_ = start;
  }
  return buffer_.substr(start - buffer_start_, bytes);
}

std::size_t FileCursor::number(std::size_t bytes) { return little_endian(text(bytes)); }

}  // namespace doxa
