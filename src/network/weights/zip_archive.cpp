#include "network/weights/zip_archive.hpp"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace doxa {
namespace {

constexpr std::string_view entry_signature = "PK\1\2";
constexpr std::string_view content_signature = "PK\3\4";
constexpr std::string_view end_signature = "PK\5\6";
constexpr std::string_view end64_signature = "PK\6\6";
constexpr std::string_view locator_signature = "PK\6\7";
constexpr std::size_t end_bytes = 22;
constexpr std::size_t locator_bytes = 20;
constexpr std::size_t max_comment_bytes = 0xFFFF;
constexpr std::size_t max_entries = 1'000'000;

struct Directory {
  std::size_t entries = 0;
  std::size_t offset = 0;
};

void require_signature(const WeightFile& file, std::string_view found, std::string_view wanted) {
  if (found != wanted) file.damaged("a zip record is not where it should be");
}

Directory find_directory(const WeightFile& file) {
  const std::size_t tail_bytes = std::min(file.size(), end_bytes + max_comment_bytes);
  const std::size_t tail_start = file.size() - tail_bytes;
  const std::size_t found = file.text(tail_start, tail_bytes).rfind(end_signature);
  if (found == std::string::npos) file.damaged("its zip directory is missing");
  const std::size_t end = tail_start + found;
  file.require_range(end, end_bytes);
  if (end < locator_bytes || file.text(end - locator_bytes, 4) != locator_signature) {
    return {.entries = file.number(end + 10, 2), .offset = file.number(end + 16, 4)};
  }
  const std::size_t end64 = file.number(end - locator_bytes + 8, 8);
  require_signature(file, file.text(end64, 4), end64_signature);
  return {.entries = file.number(end64 + 32, 8), .offset = file.number(end64 + 48, 8)};
}

// A 32-bit field that is all ones has its real value in the zip64 block of the extra data.
void read_extra_data(FileCursor& cursor, std::size_t bytes,
                     std::initializer_list<std::size_t*> fields) {
  constexpr std::size_t zip64_block = 1;
  const std::size_t end = cursor.position() + bytes;
  while (cursor.position() + 4 <= end) {
    const std::size_t block = cursor.number(2);
    const std::size_t block_bytes = cursor.number(2);
    const std::size_t block_end = cursor.position() + block_bytes;
    for (std::size_t* field : fields) {
      if (block == zip64_block && *field == 0xFFFFFFFF) *field = cursor.number(8);
    }
    if (cursor.position() > block_end || block_end > end) {
      cursor.file().damaged("a zip record is longer than it says");
    }
    cursor.skip(block_end - cursor.position());
  }
  cursor.skip(end - cursor.position());
}

// The header before the content has its own extra data, which torch uses for alignment.
std::size_t find_content(const WeightFile& file, std::size_t header) {
  require_signature(file, file.text(header, 4), content_signature);
  return header + 30 + file.number(header + 26, 2) + file.number(header + 28, 2);
}

std::pair<std::string, ZipEntry> read_entry(FileCursor& cursor) {
  const WeightFile& file = cursor.file();
  require_signature(file, cursor.text(4), entry_signature);
  cursor.skip(6);  // Versions and flags.
  if (cursor.number(2) != 0) file.unsupported("compressed zip entries");
  cursor.skip(8);  // Time and checksum.
  std::size_t stored_size = cursor.number(4);
  std::size_t size = cursor.number(4);
  const std::size_t name_bytes = cursor.number(2);
  const std::size_t extra_bytes = cursor.number(2);
  const std::size_t comment_bytes = cursor.number(2);
  cursor.skip(8);  // Disk and attributes.
  std::size_t header = cursor.number(4);
  std::string name = cursor.text(name_bytes);
  read_extra_data(cursor, extra_bytes, {&size, &stored_size, &header});
  cursor.skip(comment_bytes);

  if (size != stored_size) file.damaged("a zip entry has two different sizes");
  const ZipEntry entry{.offset = find_content(file, header), .size = size};
  file.require_range(entry.offset, entry.size);
  return {std::move(name), entry};
}

}  // namespace

std::map<std::string, ZipEntry> list_zip_entries(const WeightFile& file) {
  const Directory directory = find_directory(file);
  if (directory.entries > max_entries) file.damaged("it has impossibly many zip entries");
  FileCursor cursor(file, directory.offset);
  std::map<std::string, ZipEntry> entries;
  for (std::size_t i = 0; i < directory.entries; ++i) {
    if (!entries.insert(read_entry(cursor)).second) file.damaged("two zip entries share a name");
  }
  return entries;
}

}  // namespace doxa
