#pragma once

#include <memory>
#include <string>

#include "base/files.hpp"
#include "table/reader.hpp"

namespace doxa {

// One JSON object a line; the columns are the objects' keys. `scout` is a second stream of the
// same bytes, read first to learn every key. Without it, the keys are those of the first block.
std::unique_ptr<TableReader> read_json_lines(std::unique_ptr<ByteSource> utf8,
                                             std::unique_ptr<ByteSource> scout,
                                             const std::string& name);

}  // namespace doxa
