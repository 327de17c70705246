#include "workflows/study/breakdowns.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "workflows/study/periods.hpp"

namespace doxa {
namespace {

// With fewer, an interval spans most of the range and says nothing.
constexpr std::size_t labels_per_period = 30;

// Fills in `slices`, and removes those without rows. `part_of(row)` is a place in it, or no_part.
void measure(const ShareInputs& inputs, const std::function<PartId(std::size_t)>& part_of,
             std::vector<Slice>& slices) {
  std::vector<PartId> parts(inputs.predictions.size(), no_part);
  for (Slice& slice : slices) slice.model_output.assign(inputs.classes, 0);
  for (const std::size_t row : inputs.counted_rows) {
    parts[row] = part_of(row);
    if (parts[row] == no_part) continue;
    ++slices[parts[row]].rows;
    ++slices[parts[row]].model_output[inputs.predictions[row]];
  }
  if (inputs.beliefs != nullptr) {
    std::vector<PartShares> corrected =
        estimate_shares(*inputs.beliefs, inputs.draws, parts, slices.size());
    for (std::size_t i = 0; i < slices.size(); ++i) slices[i].corrected = std::move(corrected[i]);
  }
  std::erase_if(slices, [](const Slice& slice) { return slice.rows == 0; });
  for (Slice& slice : slices) {
    for (double& share : slice.model_output) share /= static_cast<double>(slice.rows);
  }
}

void compare(const Slice& overall, Breakdown& breakdown) {
  std::vector<PartShares> parts;
  parts.reserve(breakdown.slices.size());
  for (const Slice& slice : breakdown.slices) parts.push_back(slice.corrected);
  breakdown.differences = compare_parts(parts, overall.corrected);
}

// `periods` are in order, and one of them holds `time`.
PartId period_of(const std::vector<Slice>& periods, Time time) {
  if (time == no_time) return no_part;
  return static_cast<PartId>(std::ranges::upper_bound(periods, time, {}, &Slice::start) -
                             periods.begin() - 1);
}

// Only the number of labels decides, never what they say.
std::vector<Slice> merge_thin_periods(const std::vector<Slice>& periods,
                                      const std::vector<std::size_t>& labels) {
  std::size_t left = std::reduce(labels.begin(), labels.end());
  std::vector<Slice> merged;
  std::size_t first = 0;
  std::size_t held = 0;
  for (std::size_t last = 0; last < periods.size(); ++last) {
    held += labels[last];
    left -= labels[last];
    if (last + 1 < periods.size() && (held < labels_per_period || left < labels_per_period))
      continue;
    merged.push_back(
        {.name = periods[first].name + (last == first ? "" : " to " + periods[last].name),
         .start = periods[first].start,
         .end = periods[last].end});
    first = last + 1;
    held = 0;
  }
  return merged;
}

}  // namespace

Slice overall_shares(const ShareInputs& inputs) {
  std::vector<Slice> slices(1);
  measure(inputs, [](std::size_t) { return 0; }, slices);
  return slices.empty() ? Slice() : slices[0];
}

Breakdown group_shares(const ShareInputs& inputs, const Slice& overall, const Groups& groups,
                       const std::string& column) {
  Breakdown breakdown{.by = column};
  for (const std::string& name : groups.names) breakdown.slices.push_back({.name = name});
  measure(inputs, [&](std::size_t row) { return groups.of_row[row]; }, breakdown.slices);
  compare(overall, breakdown);
  return breakdown;
}

std::optional<Trend> trend_shares(const ShareInputs& inputs, const Slice& overall,
                                  std::span<const Time> times) {
  std::vector<Time> dated;
  for (const std::size_t row : inputs.counted_rows) {
    if (times[row] != no_time) dated.push_back(times[row]);
  }
  Trend trend{.undated_rows = inputs.counted_rows.size() - dated.size(),
              .model_output = choose_periods(dated),
              .corrected = {}};
  std::vector<Slice>& periods = trend.model_output.slices;
  if (periods.size() < 2) return std::nullopt;
  ShareInputs uncorrected = inputs;
  uncorrected.beliefs = nullptr;
  measure(uncorrected, [&](std::size_t row) { return period_of(periods, times[row]); }, periods);

  std::vector<std::size_t> labels(periods.size());
  for (const Draw& draw : inputs.draws) {
    if (draw.label != no_class && times[draw.row] != no_time)
      ++labels[period_of(periods, times[draw.row])];
  }
  Breakdown merged{.by = "Period", .slices = merge_thin_periods(periods, labels)};
  if (merged.slices.size() < 2) return trend;
  measure(
      inputs, [&](std::size_t row) { return period_of(merged.slices, times[row]); }, merged.slices);
  // Each period with the one after it would hide a slow drift, so all pairs are compared.
  compare(overall, merged);
  trend.corrected = std::move(merged);
  return trend;
}

}  // namespace doxa
