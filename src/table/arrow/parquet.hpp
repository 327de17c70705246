#pragma once

#include "table/arrow_module.hpp"

namespace doxa {

std::unique_ptr<TableReader> open_parquet_reader(const std::string& path,
                                                 std::unique_ptr<ByteSource> stream);
std::unique_ptr<TableWriter> open_parquet_writer(std::unique_ptr<ByteSink> sink,
                                                 const OutputSchema& schema);

}  // namespace doxa
