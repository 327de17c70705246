#include <cmath>

#include "base/random.hpp"
#include "network/cpu/aligned.hpp"
#include "network/cpu/dense.hpp"
#include "support.hpp"

namespace doxa::cpu {
namespace {

// The largest error of a layer's outputs, as a share of the largest output.
double worst_error(const Dense& dense, const Weights::Affine& layer, Rows<const float> x) {
  const std::size_t outputs = layer.bias.size();
  const std::size_t inputs = layer.weight.size() / outputs;
  Aligned<float> memory((x.count + spare_rows) * padded(outputs));
  const Rows<float> out{memory.data(), x.count, padded(outputs)};
  dense.apply(x, Activation::none, out);
  double error = 0;
  double largest = 0;
  for (std::size_t row = 0; row < x.count; ++row) {
    for (std::size_t output = 0; output < outputs; ++output) {
      double sum = layer.bias[output];
      for (std::size_t i = 0; i < inputs; ++i)
        sum += static_cast<double>(x.row(row)[i]) * layer.weight[output * inputs + i];
      error = std::max(error, std::abs(sum - out.row(row)[output]));
      largest = std::max(largest, std::abs(sum));
    }
  }
  return error / largest;
}

// `value(random)` gives each weight and input.
template <typename Value>
void expect_plain_sums(std::size_t rows, std::size_t inputs, std::size_t outputs, Value value) {
  Random random(rows);
  Weights::Affine layer{std::vector<float>(inputs * outputs), std::vector<float>(outputs)};
  for (float& weight : layer.weight) weight = value(random);
  for (float& bias : layer.bias) bias = value(random);
  Aligned<float> memory((rows + spare_rows) * padded(inputs));
  for (std::size_t i = 0; i < rows * inputs; ++i)
    memory[i / inputs * padded(inputs) + i % inputs] = value(random);
  const Rows<const float> x{memory.data(), rows, padded(inputs)};
  const Aligned<float> silence(padded(inputs));  // As the example, it leaves the inputs uncentred.

  for (const Kernels& kernels : own_kernels()) {
    EXPECT_LT(worst_error(*make_fp32_dense(kernels, layer), layer, x), 1e-5) << kernels.name;
    ModelWriter out;
    write_int8_dense(kernels, layer, {silence.data(), 1, x.stride}, out);
    const std::string bytes = std::move(out).finish();
    ModelReader in(bytes, nullptr, "layer");
    EXPECT_LT(worst_error(*read_int8_dense(kernels, inputs, outputs, in), layer, x), 0.02)
        << kernels.name;
  }
}

TEST(Kernels, EqualPlainSumsInEveryShape) {
  const auto signed_value = [](Random& random) {
    return static_cast<float>(random.uniform() - 0.5);
  };
  for (const std::size_t rows : {1, 7, 200}) {
    expect_plain_sums(rows, 77, 130, signed_value);
    expect_plain_sums(rows, 3072, 20, signed_value);
  }
}

TEST(Kernels, DoNotSaturateWhenEverythingIsLarge) {
  for (const float sign : {1.0F, -1.0F}) {
    expect_plain_sums(6, 256, 64, [&](Random& random) {
      return sign * static_cast<float>(1 - 0.05 * random.uniform());
    });
  }
}

}  // namespace
}  // namespace doxa::cpu
