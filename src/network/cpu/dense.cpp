#include "network/cpu/dense.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.hpp"
#include "network/cpu/aligned.hpp"

namespace doxa::cpu {
namespace {

// Calls work(first, rows) on blocks of rows whose inputs fit in a core's cache beside a panel.
template <typename Work>
void for_row_blocks(std::size_t rows, std::size_t row_bytes, Work work) {
  constexpr std::size_t block_bytes = std::size_t{400} << 10U;
  const std::size_t blocks = (rows * row_bytes + block_bytes - 1) / block_bytes;
  const std::size_t size = ((rows + blocks - 1) / blocks + row_step - 1) / row_step * row_step;
  for (std::size_t first = 0; first < rows; first += size)
    work(first, std::min(size, rows - first));
}

template <typename Work>
void for_column_ranges(std::size_t outputs, Work work) {
  const std::size_t threads = free_threads();
  parallel_ranges(outputs, padded((outputs + threads - 1) / threads),
                  [&](std::size_t begin, std::size_t end) { work(Columns{begin, end}); });
}

// Where an output's first weight lies, when inputs are taken `group` at a time.
std::size_t column_start(std::size_t panel_width, std::size_t inputs, std::size_t output,
                         std::size_t group) {
  return output / panel_width * panel_width * inputs + output % panel_width * group;
}

class FloatDense final : public Dense {
 public:
  FloatDense(const Kernels& kernels, const Weights::Affine& layer)
      : kernels_(kernels),
        inputs_(padded(layer.weight.size() / layer.bias.size())),
        bias_(padded(layer.bias.size())),
        panels_(inputs_ * bias_.size()) {
    std::ranges::copy(layer.bias, bias_.begin());
    const std::size_t inputs = layer.weight.size() / layer.bias.size();
    const std::size_t width = kernels.float_panel_width;
    for (std::size_t output = 0; output < layer.bias.size(); ++output) {
      float* const column = &panels_[column_start(width, inputs_, output, 1)];
      for (std::size_t input = 0; input < inputs; ++input)
        column[input * width] = layer.weight[output * inputs + input];
    }
  }

  void apply(Rows<const float> x, Activation activation, Rows<float> out) const override {
    for_column_ranges(bias_.size(), [&](Columns columns) {
      for_row_blocks(x.count, inputs_ * sizeof(float), [&](std::size_t first, std::size_t rows) {
        kernels_.multiply_floats(x.part(first, rows), {inputs_, panels_.data(), bias_.data()},
                                 columns, activation, out.part(first, rows));
      });
    });
  }

 private:
  const Kernels& kernels_;
  std::size_t inputs_;
  Aligned<float> bias_;
  Aligned<float> panels_;
};

class ByteDense final : public Dense {
 public:
  ByteDense(const Kernels& kernels, std::size_t inputs, std::size_t outputs, ModelReader& in)
      : kernels_(kernels), outputs_(outputs), owner_(in.owner()) {
    const auto floats = [&](std::size_t count) {
      const std::span<const float> read = in.read_floats();
      in.require(read.size() == count);
      return read.data();
    };
    const auto panels = in.read_array<std::int8_t>();
    in.require(panels.size() == inputs * outputs);
    layer_ = {inputs,          panels.data(),
              floats(outputs), floats(outputs),
              floats(outputs), floats(inputs),
              floats(inputs),  static_cast<int>(in.read_number(UINT8_MAX))};
  }

  void apply(Rows<const float> x, Activation activation, Rows<float> out) const override {
    thread_local Aligned<std::uint8_t> bytes;
    thread_local Aligned<RowScale> row_scales;
    const std::size_t stride =
        layer_.inputs + column_step;  // Rows 4 KB apart would evict each other.
    for_row_blocks(x.count, stride, [&](std::size_t first, std::size_t rows) {
      const Rows<std::uint8_t> quantised{at_least(bytes, (rows + spare_rows) * stride), rows,
                                         stride};
      RowScale* const scales = at_least(row_scales, rows);
      kernels_.quantise(x.part(first, rows), layer_, quantised, scales);
      for_column_ranges(outputs_, [&](Columns columns) {
        kernels_.multiply_bytes(quantised, scales, layer_, columns, activation,
                                out.part(first, rows));
      });
    });
  }

 private:
  const Kernels& kernels_;
  std::size_t outputs_;
  std::shared_ptr<const void> owner_;
  ByteLayer layer_{};
};

// A few channels of RoBERTa and BERT run tens of times larger than the rest, and would take up a
// row's whole range. Each channel is centred, and one that is still large is shrunk, its weights
// growing to match; the square root shares the loss of precision between the two (SmoothQuant;
// Xiao and others, 2023). None is enlarged, since the examples may merely have failed to excite it.
struct InputTransform {
  InputTransform(Rows<const float> examples, std::size_t inputs)
      : centre(inputs), gain(padded(inputs)), shift(padded(inputs)) {
    std::vector<float> reach(inputs);
    for (std::size_t row = 0; row < examples.count; ++row) {
      for (std::size_t i = 0; i < inputs; ++i)
        centre[i] += examples.row(row)[i] / static_cast<float>(examples.count);
    }
    for (std::size_t row = 0; row < examples.count; ++row) {
      for (std::size_t i = 0; i < inputs; ++i)
        reach[i] = std::max(reach[i], std::abs(examples.row(row)[i] - centre[i]));
    }
    std::vector<float> ranked = reach;
    const auto usual = ranked.begin() + std::ssize(ranked) * 3 / 4;
    std::ranges::nth_element(ranked, usual);
    for (std::size_t i = 0; i < inputs; ++i) {
      gain[i] = reach[i] > *usual && *usual > 0 ? std::sqrt(*usual / reach[i]) : 1;
      shift[i] = -centre[i] * gain[i];
    }
  }

  // A typical row's range over its root mean square: how much of the range is left for the bulk.
  [[nodiscard]] float spread(Rows<const float> examples) const {
    float total = 0;
    std::vector<float> values(centre.size());
    for (std::size_t row = 0; row < examples.count; ++row) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = examples.row(row)[i] * gain[i] + shift[i];
      const auto [low, high] = std::ranges::minmax(values);
      const float squares =
          std::inner_product(values.begin(), values.end(), values.begin(), 1e-20F);
      total += (high - low) / std::sqrt(squares / static_cast<float>(values.size()));
    }
    return total / static_cast<float>(examples.count);
  }

  std::vector<float> centre;
  std::vector<float> gain;
  std::vector<float> shift;
};

}  // namespace

std::unique_ptr<const Dense> make_fp32_dense(const Kernels& kernels, const Weights::Affine& layer) {
  return std::make_unique<FloatDense>(kernels, layer);
}

void write_int8_dense(const Kernels& kernels, const Weights::Affine& layer,
                      Rows<const float> examples, ModelWriter& out) {
  const std::size_t outputs = layer.bias.size();
  const std::size_t inputs = layer.weight.size() / outputs;
  const InputTransform transform(examples, inputs);
  std::vector<std::int8_t> panels(padded(inputs) * padded(outputs));
  std::vector<float> bias(padded(outputs));
  std::vector<float> scale(padded(outputs));
  std::vector<float> weight_sums(padded(outputs));
  parallel_ranges(outputs, column_step, [&](std::size_t begin, std::size_t end) {
    std::vector<float> weights(inputs);
    for (std::size_t output = begin; output < end; ++output) {
      const std::span<const float> original =
          std::span(layer.weight).subspan(output * inputs, inputs);
      // The centre's share of the output is added exactly, which also cancels the weights' mean
      // error.
      bias[output] = std::inner_product(original.begin(), original.end(), transform.centre.begin(),
                                        layer.bias[output]);
      float largest = 1e-20F;
      for (std::size_t i = 0; i < inputs; ++i)
        largest = std::max(largest, std::abs(weights[i] = original[i] / transform.gain[i]));
      scale[output] = largest / static_cast<float>(kernels.weight_limit);
      std::int8_t* const column =
          &panels[column_start(kernels.byte_panel_width, padded(inputs), output, 4)];
      int sum = 0;
      for (std::size_t i = 0; i < inputs; ++i) {
        const auto steps = static_cast<int>(std::lrint(weights[i] / scale[output]));
        column[i / 4 * 4 * kernels.byte_panel_width + i % 4] = static_cast<std::int8_t>(steps);
        sum += steps;
      }
      weight_sums[output] = static_cast<float>(sum);
    }
  });
  out.write_array<std::int8_t>(panels);
  for (const std::vector<float>& numbers :
       {bias, scale, weight_sums, transform.gain, transform.shift})
    out.write_array<float>(numbers);
  // Evenly spread inputs lose no more to 7 bits than the weights already have.
  const bool narrow = kernels.weight_limit < INT8_MAX && transform.spread(examples) < 10;
  out.write_number(narrow ? INT8_MAX : UINT8_MAX);
}

std::unique_ptr<const Dense> read_int8_dense(const Kernels& kernels, std::size_t inputs,
                                             std::size_t outputs, ModelReader& in) {
  return std::make_unique<ByteDense>(kernels, padded(inputs), padded(outputs), in);
}

}  // namespace doxa::cpu
