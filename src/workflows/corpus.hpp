#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/scorer.hpp"
#include "stats/shares.hpp"
#include "table/input_table.hpp"
#include "workflows/input_options.hpp"

namespace doxa {

// What shares count, and so what a sample draws.
enum class Unit : std::uint8_t { posts, texts };
Unit parse_unit(const std::string& name);

struct Groups {
  std::size_t column = 0;
  std::vector<std::string> names;
  std::vector<PartId> of_row;
};

// A whole file in memory, as `sample` and `study` both see it.
class Corpus {
 public:
  // Finds the text column. Other columns can be looked for in `table()` until `read` is called.
  explicit Corpus(const InputOptions& input);
  void read();

  [[nodiscard]] const InputTable& table() const { return table_; }
  [[nodiscard]] const std::vector<Batch>& batches() const { return batches_; }
  [[nodiscard]] std::size_t text_column() const { return text_column_; }
  [[nodiscard]] std::size_t rows() const { return texts_.size(); }
  [[nodiscard]] const std::vector<std::string_view>& texts() const { return texts_; }

  // The first row with the same text, a leading "RT @name:" and outer spaces aside.
  [[nodiscard]] std::size_t first_copy(std::size_t row) const { return first_copies_[row]; }
  // Of the texts in their order, so that it survives a change of format or of other columns.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  // The language studied: the declared one, English if most rows are, and otherwise "" for any.
  [[nodiscard]] const std::string& language() const { return language_; }
  // Whether rows were set aside because detection found them not to be English.
  [[nodiscard]] bool filters_by_language() const { return language_ == "en" && declared_.empty(); }
  [[nodiscard]] const std::vector<Status>& statuses() const { return statuses_; }
  [[nodiscard]] std::vector<Status> statuses_under(const ModelInfo& model) const;

  // The rows that are ok and, when counting distinct texts, the first of their kind.
  [[nodiscard]] std::vector<std::size_t> counted_rows(const std::vector<Status>& statuses,
                                                      Unit unit) const;
  // The largest groups of a column by name, then the rest as one.
  [[nodiscard]] Groups groups(std::size_t column) const;

 private:
  InputTable table_;
  std::size_t text_column_;
  std::string declared_;
  std::vector<Batch> batches_;
  std::vector<std::string_view> texts_;
  std::vector<std::uint32_t> first_copies_;
  std::uint64_t fingerprint_ = 0;
  std::string language_;
  std::vector<Status> statuses_;
};

}  // namespace doxa
