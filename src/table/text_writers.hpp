#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "base/files.hpp"
#include "table/writer.hpp"

namespace doxa {

std::unique_ptr<TableWriter> write_delimited(std::unique_ptr<ByteSink> sink,
                                             const OutputSchema& schema, char delimiter,
                                             const WriteOptions& options);
std::unique_ptr<TableWriter> write_json_lines(std::unique_ptr<ByteSink> sink,
                                              const OutputSchema& schema);

// Every format rounds an added number this way, so that they all hold the same value.
inline std::int32_t in_millionths(float number) {
  return static_cast<std::int32_t>(static_cast<double>(number) * 1e6 + std::copysign(0.5, number));
}

// Throws if a batch has a JSON key that is not among the columns being written.
void refuse_to_drop_keys(const Batch& batch);

// For formats that cannot hold two columns of one name: the second "id" becomes "id_2".
std::vector<std::string> distinct_names(std::vector<std::string> names);

}  // namespace doxa
