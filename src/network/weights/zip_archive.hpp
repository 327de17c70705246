#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "network/weights/weight_file.hpp"

namespace doxa {

struct ZipEntry {
  std::size_t offset = 0;  // Of the content.
  std::size_t size = 0;
};

// The entries of a zip or zip64 archive by name. They must be uncompressed, as torch writes them.
std::map<std::string, ZipEntry> list_zip_entries(const WeightFile& file);

}  // namespace doxa
