#include "table/json_lines_reader.hpp"

#include <simdjson.h>

#include <utility>

#include "base/hash.hpp"
#include "base/hash_table.hpp"
#include "base/strings.hpp"
#include "table/record_reader.hpp"

namespace doxa {
namespace {

class JsonLinesReader final : public RecordReader {
 public:
  JsonLinesReader(std::unique_ptr<ByteSource> source, std::string name,
                  const std::vector<std::string>& keys)
      : RecordReader(std::move(source), std::move(name)), learning_(keys.empty()) {
    static_assert(padding >= simdjson::SIMDJSON_PADDING);
    for (const std::string& key : keys) add_column(key);
  }

  [[nodiscard]] Format format() const override { return Format::jsonl; }

  std::vector<std::string> learn_every_key() {
    for (Batch batch; RecordReader::next(batch);) {
    }
    return columns();
  }

  bool next(Batch& batch) override {
    batch.unlisted_key.clear();
    if (!RecordReader::next(batch)) return false;
    if (std::exchange(learning_, false)) {  // The early rows were read with fewer columns.
      batch.cells.clear();
      start_block(batch);
      for (const std::string_view object : batch.json_objects) read_object(object, batch);
    }
    return true;
  }

 private:
  void start_block(Batch& batch) override {
    batch.decoded.clear();
    batch.decoded.reserve(batch.bytes.size());  // Decoding only shrinks, so views stay valid.
  }

  char* parse_record(char* at, char* end, bool last, Batch& batch) override {
    char* const line_end = find_line_end(at);
    char* const next_line = skip_line_end(line_end, end, last);
    if (next_line == nullptr) return nullptr;
    check_encoding(line_end);
    if (const std::string_view object = trim({at, line_end}); !object.empty()) {
      read_object(object, batch);
      batch.json_objects.push_back(object);
      count_row();
    }
    count_lines(1);
    return next_line;
  }

  void read_object(std::string_view json, Batch& batch) {
    const std::size_t first = batch.cells.size();
    batch.cells.resize(first + columns().size());
    try {
      simdjson::ondemand::document document =
          parser_.iterate(json.data(), json.size(), json.size() + padding);
      for (simdjson::ondemand::field field : document.get_object()) {
        const std::string_view key = field.unescaped_key(true);
        std::size_t place = places_.get(hash_word(key));
        if (place == 0 && learning_) {
          place = add_column(key);
          batch.cells.emplace_back();
        }
        const std::string_view cell = read_value(field.value(), batch);
        if (place != 0) {
          batch.cells[first + place - 1] = cell;
        } else {
          batch.unlisted_key = key;
        }
      }
      if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    } catch (const simdjson::simdjson_error&) {
      fail("the line is not one whole JSON object",
           "write one object a line, such as {\"text\": \"...\"}; jq -c '.[]' does that for an "
           "array");
    }
  }

  // Strings are decoded, a lone surrogate as U+FFFD. Everything else stays as it was written.
  static std::string_view read_value(simdjson::ondemand::value value, Batch& batch) {
    if (value.type() != simdjson::ondemand::json_type::string) {
      const std::string_view raw = trim(value.raw_json().value());
      return raw == "null" || raw == "NaN" ? std::string_view() : raw;
    }
    const std::string_view text = value.get_string(true);
    batch.decoded.insert(batch.decoded.end(), text.begin(), text.end());
    return {batch.decoded.data() + batch.decoded.size() - text.size(), text.size()};
  }

  std::size_t add_column(std::string_view key) {
    if (columns().size() == max_columns) {
      fail("there are more than " + counted(max_columns, "key"), "keep the ones you need");
    }
    edit_columns().emplace_back(key);
    return places_[hash_word(key)] = columns().size();
  }

  simdjson::ondemand::parser parser_;
  HashTable<std::size_t> places_;  // Column positions, from 1.
  bool learning_;
};

}  // namespace

std::unique_ptr<TableReader> read_json_lines(std::unique_ptr<ByteSource> utf8,
                                             std::unique_ptr<ByteSource> scout,
                                             const std::string& name) {
  std::vector<std::string> keys;
  if (scout) keys = JsonLinesReader(std::move(scout), name, {}).learn_every_key();
  return std::make_unique<JsonLinesReader>(std::move(utf8), name, keys);
}

}  // namespace doxa
