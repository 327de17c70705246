#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <vector>

namespace doxa {

// A reusable copy of a text followed by zero bytes, so that scanners may read past its end.
class PaddedText {
 public:
  static constexpr std::size_t padding = 80;

  void assign(std::string_view text) {
    size_ = text.size();
    if (bytes_.size() < size_ + padding) bytes_.resize(size_ + padding);
    if (size_ != 0) std::memcpy(bytes_.data(), text.data(), size_);
    std::memset(bytes_.data() + size_, 0, padding);
  }

  [[nodiscard]] char* data() { return bytes_.data(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {bytes_.data(), size_}; }

 private:
  std::vector<char> bytes_;
  std::size_t size_ = 0;
};

}  // namespace doxa
