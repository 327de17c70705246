#pragma once

#include <memory>
#include <string>

#include "base/files.hpp"
#include "table/reader.hpp"
#include "table/writer.hpp"

namespace doxa {

// All that needs Arrow: Parquet and compression. Loading Arrow's hundred or so shared libraries
// takes longer than scoring 50,000 posts, so this is a module that loads only when a file needs it.
class ArrowModule {
 public:
  virtual ~ArrowModule() = default;

  [[nodiscard]] virtual std::unique_ptr<ByteSource> decompress(std::unique_ptr<ByteSource> source,
                                                               Compression compression,
                                                               const std::string& name) const = 0;
  [[nodiscard]] virtual std::unique_ptr<ByteSink> compress(std::unique_ptr<ByteSink> sink,
                                                           Compression compression) const = 0;

  // Parquet is read from its end, so a `stream` is held in memory; without one, `path` is opened.
  [[nodiscard]] virtual std::unique_ptr<TableReader> read_parquet(
      const std::string& path, std::unique_ptr<ByteSource> stream) const = 0;
  [[nodiscard]] virtual std::unique_ptr<TableWriter> write_parquet(
      std::unique_ptr<ByteSink> sink, const OutputSchema& schema) const = 0;
};

const ArrowModule& arrow_module();

}  // namespace doxa
