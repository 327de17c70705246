#include "base/model_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"

namespace doxa {
namespace {

// As in PNG, the first and last bytes show whether a transfer treated the file as text.
constexpr std::array<char, 8> magic{'\x89', 'D', 'O', 'X', 'A', '\r', '\n', '\x1A'};
constexpr std::uint64_t format_version = 1;
constexpr std::size_t array_alignment = 64;

struct Header {
  std::array<char, 8> magic;
  std::uint64_t version;
  std::uint64_t file_size;
  std::uint64_t checksum;  // Of everything after the header.
};

std::size_t aligned(std::size_t offset) {
  return (offset + array_alignment - 1) / array_alignment * array_alignment;
}

}  // namespace

ModelWriter::ModelWriter() : bytes_(sizeof(Header), '\0') {}

void ModelWriter::write_number(std::uint64_t number) {
  bytes_.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void ModelWriter::write_texts(std::span<const std::string> texts) {
  write_number(texts.size());
  for (const std::string& text : texts) write_text(text);
}

void ModelWriter::write_bytes(std::string_view bytes) {
  write_number(bytes.size());
  bytes_.resize(aligned(bytes_.size()));
  bytes_ += bytes;
}

std::string ModelWriter::finish() && {
  const Header header{.magic = magic,
                      .version = format_version,
                      .file_size = bytes_.size(),
                      .checksum = hash_bytes(std::string_view(bytes_).substr(sizeof(Header)))};
  std::memcpy(bytes_.data(), &header, sizeof header);
  return std::move(bytes_);
}

ModelReader::ModelReader(std::string_view bytes, std::shared_ptr<const void> owner,
                         std::string name)
    : bytes_(bytes), owner_(std::move(owner)), name_(std::move(name)), at_(sizeof(Header)) {
  const std::string_view start = bytes.substr(0, magic.size());
  if (!std::string_view(magic.data(), magic.size()).starts_with(start)) {
    throw InputError({.file = name_,
                      .cause = "is not a Doxa model",
                      .remedy = "name a file that doxa train wrote; a word list is lexicon:FILE"});
  }
  if (bytes.size() < sizeof(Header)) refuse("is cut short");
  Header header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > format_version)
    refuse_as_newer(fmt::format("format version {}", header.version));
  if (header.file_size > bytes.size()) {
    refuse(fmt::format("is cut short: it has {} of {} bytes", with_commas(bytes.size()),
                       with_commas(header.file_size)));
  }
  if (header.version == 0 || header.file_size != bytes.size() ||
      header.checksum != hash_bytes(bytes.substr(sizeof header))) {
    refuse("is corrupt: its checksum does not match");
  }
}

std::uint64_t ModelReader::read_number(std::uint64_t most) {
  std::uint64_t number = 0;
  require(bytes_.size() - at_ >= sizeof number);
  std::memcpy(&number, bytes_.data() + at_, sizeof number);
  at_ += sizeof number;
  require(number <= most);
  return number;
}

std::string_view ModelReader::read_bytes() {
  const std::size_t size = read_number(bytes_.size());
  const std::size_t start = aligned(at_);
  require(start + size <= bytes_.size());
  at_ = start + size;
  return bytes_.substr(start, size);
}

std::string ModelReader::read_text() {
  const std::string_view text = read_bytes();
  require(is_utf8(text));
  return std::string(text);
}

std::vector<std::string> ModelReader::read_texts(std::size_t most) {
  std::vector<std::string> texts(read_number(most));
  for (std::string& text : texts) text = read_text();
  return texts;
}

std::span<const float> ModelReader::read_floats() {
  const auto numbers = read_array<float>();
  require(std::ranges::all_of(numbers, [](float number) { return std::abs(number) < 1e9F; }));
  return numbers;
}

void ModelReader::require(bool consistent) const {
  if (!consistent) refuse(fmt::format("is corrupt: the data before byte {} makes no sense", at_));
}

void ModelReader::refuse_as_newer(const std::string& what) const {
  throw InputError({.file = name_,
                    .cause = "has " + what + ", which this Doxa does not know",
                    .remedy = "update Doxa; if it is up to date, the file is corrupt"});
}

void ModelReader::refuse(std::string cause) const {
  throw InputError({.file = name_,
                    .cause = std::move(cause),
                    .remedy = "copy the file again, or train the model again"});
}

}  // namespace doxa
