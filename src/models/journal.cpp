#include "models/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/mapped_file.hpp"

namespace doxa {
namespace {

// A record is its key, its numbers, and a hash of those two.
constexpr std::size_t word = sizeof(std::uint64_t);

std::uint64_t read_word(const char* at) {
  std::uint64_t value = 0;
  std::memcpy(&value, at, word);
  return value;
}

}  // namespace

Journal::Journal(std::filesystem::path path, std::size_t width, const Visit& visit)
    : path_(std::move(path)), width_(width) {
  if (!file_.reset(open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) ||
      flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    file_.reset(-1);
    return;
  }
  const std::size_t body = word + width * sizeof(float);
  std::vector<float> numbers(width);
  std::size_t sound = 0;
  {
    const MappedFile earlier(path_);
    for (std::string_view rest = earlier.bytes();
         rest.size() >= body + word && hash_bytes(rest.substr(0, body)) == read_word(&rest[body]);
         rest.remove_prefix(body + word), sound += body + word) {
      std::memcpy(numbers.data(), &rest[word], body - word);
      visit(read_word(rest.data()), numbers);
    }
  }
  if (ftruncate(file_.get(), static_cast<off_t>(sound)) != 0) file_.reset(-1);
}

Journal::~Journal() {
  if (lseek(file_.get(), 0, SEEK_END) == 0) remove();
}

void Journal::append(std::span<const std::uint64_t> keys, std::span<const float> numbers) {
  if (file_.get() < 0) return;
  std::string records;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const std::size_t start = records.size();
    records.append(reinterpret_cast<const char*>(&keys[i]), word);
    records.append(reinterpret_cast<const char*>(&numbers[i * width_]), width_ * sizeof(float));
    const std::uint64_t check = hash_bytes(std::string_view(records).substr(start));
    records.append(reinterpret_cast<const char*>(&check), word);
  }
  if (write(file_.get(), records.data(), records.size()) != std::ssize(records)) remove();
}

void Journal::remove() {
  if (file_.get() >= 0) unlink(path_.c_str());
  file_.reset(-1);
}

}  // namespace doxa
