#pragma once

#include <span>
#include <vector>

#include "doxa/model.hpp"
#include "models/scorer.hpp"
#include "table/input_table.hpp"
#include "table/writer.hpp"

// The columns that scoring adds: prediction, score, the model's values, doxa_status.
namespace doxa {

// `first` is any batch of the table.
OutputSchema scored_schema(const InputTable& table, const Batch& first, const ModelInfo& info);

// Fills the leading `cells` for `statuses.size()` rows, whose predictions start at `offset`.
void fill_scored_cells(const ModelInfo& info, const Predictions& predictions, std::size_t offset,
                       std::span<const Status> statuses, std::vector<AddedCells>& cells);

}  // namespace doxa
