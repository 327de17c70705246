#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

namespace doxa {

// Reports the failure of the last system call.
[[noreturn]] inline void throw_errno(const std::string& action) {
  throw std::system_error(errno, std::generic_category(), action);
}

// Owns an open file.
class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor() { reset(-1); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  // Returns whether the new descriptor is a valid one.
  bool reset(int number) {
    if (number_ >= 0) close(number_);
    number_ = number;
    return number >= 0;
  }
  [[nodiscard]] int get() const { return number_; }

  // `name` is for the message, should this fail.
  void write_all(std::string_view bytes, const std::string& name) const {
    while (!bytes.empty()) {
      const ssize_t put = write(number_, bytes.data(), bytes.size());
      if (put < 0 && errno != EINTR) throw_errno("cannot write " + name);
      if (put > 0) bytes.remove_prefix(static_cast<std::size_t>(put));
    }
  }

 private:
  int number_ = -1;
};

}  // namespace doxa
