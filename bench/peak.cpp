// Prints the rate, in GOP/s, of the int8 product alone on data that never leaves the cache, and
// the name of the kernels. No network can run faster on this arithmetic.

#include <fmt/format.h>

#include <chrono>

#include "base/parallel.hpp"
#include "network/cpu/aligned.hpp"
#include "network/cpu/kernels.hpp"

int main() {
  using namespace doxa::cpu;
  constexpr std::size_t rows = 2 * row_step;
  constexpr std::size_t inputs = 3072;
  constexpr std::size_t outputs = column_step;
  constexpr std::size_t rounds = 2000;
  const auto run = [](std::size_t) {
    Aligned<std::uint8_t> x((rows + spare_rows) * (inputs + column_step), 1);
    const Aligned<std::int8_t> panels(inputs * outputs, 1);
    const Aligned<float> ones(outputs, 1);
    const Aligned<RowScale> scales(rows, {0, 1});
    Aligned<float> out((rows + spare_rows) * outputs);
    const ByteLayer layer{.inputs = inputs,
                          .panels = panels.data(),
                          .bias = ones.data(),
                          .scale = ones.data(),
                          .weight_sums = ones.data(),
                          .input_gain = nullptr,
                          .input_shift = nullptr};
    for (std::size_t round = 0; round < rounds; ++round) {
      kernels().multiply_bytes({x.data(), rows, inputs + column_step}, scales.data(), layer,
                               {0, outputs}, doxa::Activation::none, {out.data(), rows, outputs});
    }
  };
  double best = 0;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const auto start = std::chrono::steady_clock::now();
    doxa::parallel_for(doxa::thread_count(), run);
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    best = std::max(
        best, static_cast<double>(2 * rows * inputs * outputs * rounds * doxa::thread_count()) /
                  taken.count());
  }
  std::puts(fmt::format("{:.0f} {}", best, kernels().name).c_str());
}
