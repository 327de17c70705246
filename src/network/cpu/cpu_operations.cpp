#include "network/cpu/cpu_operations.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/parallel.hpp"
#include "network/cpu/aligned.hpp"

namespace doxa::cpu {
namespace {

// Its memory is reused by the thread's next matrix, so it is already mapped, and often in cache.
class Matrix final : public TensorData {
 public:
  Matrix(std::size_t rows, std::size_t width)
      : rows_(rows), width_(width), stride_(padded(width) + column_step / 4) {
    std::vector<Aligned<float>>& spare = spare_memory();
    const std::size_t size = (rows + spare_rows) * stride_;
    // The smallest that fits, and of equals the latest.
    const auto best =
        std::ranges::min_element(spare.rbegin(), spare.rend(), {},
                                 [&](const Aligned<float>& one) { return one.size() - size; });
    if (best != spare.rend()) {
      memory_ = std::move(*best);
      spare.erase(std::next(best).base());
    }
    at_least(memory_, size);
  }
  ~Matrix() override { spare_memory().push_back(std::move(memory_)); }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;

  // For operations that do not write the padding themselves.
  static std::shared_ptr<Matrix> zeros(std::size_t rows, std::size_t width) {
    auto matrix = std::make_shared<Matrix>(rows, width);
    std::fill_n(matrix->memory_.begin(), rows * matrix->stride_, 0.0F);
    return matrix;
  }

  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] Rows<const float> view(std::size_t column = 0) const {
    return {memory_.data() + column, rows_, stride_};
  }
  Rows<float> edit(std::size_t column = 0) { return {memory_.data() + column, rows_, stride_}; }

 private:
  static std::vector<Aligned<float>>& spare_memory() {
    thread_local std::vector<Aligned<float>> spare;
    return spare;
  }

  std::size_t rows_;
  std::size_t width_;
  std::size_t stride_;  // A little over the width, as rows 4 KB apart would evict each other.
  Aligned<float> memory_;
};

const Matrix& matrix(const Tensor& tensor) { return static_cast<const Matrix&>(*tensor); }

void add_to(float* sums, const float* values, std::size_t count) {
  std::transform(sums, sums + count, values, sums, std::plus());
}

class CpuOperations final : public Operations {
 public:
  CpuOperations(std::shared_ptr<const Weights> weights,
                std::vector<std::unique_ptr<const Dense>> layers)
      : weights_(std::move(weights)),
        parameters_(weights_->parameters()),
        layers_(std::move(layers)) {
    layers_.resize(parameters_.linears.size());
    parallel_for(layers_.size(), [&](std::size_t i) {
      if (!layers_[i])
        layers_[i] = make_fp32_dense(kernels_, weights_->read(parameters_.linears[i]));
    });
    for (const Parameters::Norm& norm : parameters_.norms) {
      Weights::Affine& read = norms_.emplace_back(weights_->read(norm));
      read.weight.resize(padded(norm.width));
      read.bias.resize(padded(norm.width));
    }
  }

  // Entries are read from the file as they are needed: a table can be most of a model, and a read
  // costs a hundredth of what the token goes on to cost.
  [[nodiscard]] Tensor embed(std::span<const Lookup> lookups) const override {
    const std::size_t width = parameters_.embeddings.front().width;
    const auto out = Matrix::zeros(lookups.front().entries.size(), width);
    std::vector<float> entry(width);
    for (const auto& [table, entries] : lookups) {
      std::vector<std::pair<std::int32_t, std::size_t>> uses;
      uses.reserve(entries.size());
      for (const std::int32_t id : entries) uses.emplace_back(id, uses.size());
      std::ranges::sort(uses);
      for (std::size_t i = 0; i < uses.size(); ++i) {
        if (i == 0 || uses[i].first != uses[i - 1].first) {
          weights_->read_entry(parameters_.embeddings[static_cast<std::size_t>(table)],
                               uses[i].first, entry);
        }
        add_to(out->edit().row(uses[i].second), entry.data(), width);
      }
    }
    return out;
  }

  [[nodiscard]] Tensor linear(const Tensor& x, LinearId layer,
                              Activation activation) const override {
    const auto index = static_cast<std::size_t>(layer);
    const Parameters::Linear& shape = parameters_.linears[index];
    const auto out =
        std::make_shared<Matrix>(matrix(x).view().count, shape.parts.size() * shape.outputs);
    layers_[index]->apply(matrix(x).view(), activation, out->edit());
    return out;
  }

  [[nodiscard]] Tensor normalise(const Tensor& x, const Tensor& residual,
                                 NormId layer) const override {
    const auto index = static_cast<std::size_t>(layer);
    const auto out = std::make_shared<Matrix>(matrix(x).view().count, matrix(x).width());
    kernels_.normalise(matrix(x).view(), residual ? matrix(residual).view() : Rows<const float>{},
                       parameters_.norms[index], norms_[index].weight.data(),
                       norms_[index].bias.data(), out->edit());
    return out;
  }

  [[nodiscard]] Tensor attend(const Tensor& queries, const Tensor& keys_values,
                              const AttentionShape& shape) const override {
    const std::size_t width = matrix(queries).width();
    const std::size_t rows = matrix(queries).view().count;
    const std::size_t head_width = width / shape.heads;
    const auto out =
        width == padded(width) ? std::make_shared<Matrix>(rows, width) : Matrix::zeros(rows, width);
    std::size_t first_query = 0;
    std::size_t first_key = 0;
    for (std::size_t sequence = 0; sequence < shape.keys.size(); ++sequence) {
      const std::size_t asked = shape.queries[sequence];
      const std::size_t length = shape.keys[sequence];
      // Waking another core takes longer than a short text's attention.
      parallel_ranges(shape.heads, asked < 64 ? shape.heads : 1,
                      [&](std::size_t first_head, std::size_t end_head) {
                        for (std::size_t column = first_head * head_width;
                             column < end_head * head_width; column += head_width) {
                          kernels_.attend(
                              matrix(queries).view(column).part(first_query, asked),
                              matrix(keys_values).view(column).part(first_key, length),
                              matrix(keys_values).view(width + column).part(first_key, length),
                              head_width, out->edit(column).part(first_query, asked));
                        }
                      });
      first_query += asked;
      first_key += length;
    }
    return out;
  }

  [[nodiscard]] Tensor first_rows(const Tensor& x, Lengths lengths) const override {
    return mean_of_leading(matrix(x), lengths, 1);
  }
  [[nodiscard]] Tensor mean_rows(const Tensor& x, Lengths lengths) const override {
    return mean_of_leading(matrix(x), lengths, SIZE_MAX);
  }

  [[nodiscard]] std::vector<float> values(const Tensor& x) const override {
    const Rows<const float> rows = matrix(x).view();
    std::vector<float> flat;
    for (std::size_t row = 0; row < rows.count; ++row)
      flat.insert(flat.end(), rows.row(row), rows.row(row) + matrix(x).width());
    return flat;
  }

 private:
  // The mean of each sequence's first `most` rows.
  static Tensor mean_of_leading(const Matrix& x, Lengths lengths, std::size_t most) {
    const auto out = Matrix::zeros(lengths.size(), x.width());
    std::size_t first = 0;
    for (std::size_t sequence = 0; sequence < lengths.size(); first += lengths[sequence++]) {
      const std::size_t rows = std::min<std::size_t>(most, lengths[sequence]);
      const std::span<float> mean(out->edit().row(sequence), x.width());
      for (std::size_t row = first; row < first + rows; ++row)
        add_to(mean.data(), x.view().row(row), x.width());
      for (float& value : mean) value /= static_cast<float>(rows);
    }
    return out;
  }

  const Kernels& kernels_ = kernels();
  std::shared_ptr<const Weights> weights_;
  const Parameters& parameters_;
  std::vector<std::unique_ptr<const Dense>> layers_;
  std::vector<Weights::Affine> norms_;
};

}  // namespace

std::unique_ptr<const Operations> make_operations(
    std::shared_ptr<const Weights> weights, std::vector<std::unique_ptr<const Dense>> layers) {
  return std::make_unique<CpuOperations>(std::move(weights), std::move(layers));
}

}  // namespace doxa::cpu
