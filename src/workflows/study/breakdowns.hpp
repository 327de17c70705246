#pragma once

#include <optional>
#include <span>

#include "report/results.hpp"
#include "workflows/corpus.hpp"

// Shares of the whole corpus, of its groups and of its periods.
namespace doxa {

struct ShareInputs {
  std::size_t classes;
  std::span<const std::size_t> counted_rows;
  std::span<const ClassId> predictions;  // By row of the corpus.
  // Null, with no draws, unless the labels may correct the shares.
  const Beliefs* beliefs = nullptr;
  std::span<const Draw> draws{};
};

Slice overall_shares(const ShareInputs& inputs);
Breakdown group_shares(const ShareInputs& inputs, const Slice& overall, const Groups& groups,
                       const std::string& column);
// Nothing unless the rows span two periods or more.
std::optional<Trend> trend_shares(const ShareInputs& inputs, const Slice& overall,
                                  std::span<const Time> times);

}  // namespace doxa
