#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace doxa {

// SplitMix64. The standard distributions differ between libraries; these draws do not.
class Random {
 public:
  using result_type = std::uint64_t;

  // Different streams of one seed are independent, for work that is split between threads.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed) {
    state_ = (*this)() + stream;
    state_ = (*this)();
  }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27U)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31U);
  }

  std::size_t below(std::size_t limit) {
    return static_cast<std::size_t>((static_cast<__uint128_t>((*this)()) * limit) >> 64U);
  }

  // In [0, 1).
  double uniform() { return static_cast<double>((*this)() >> 11U) * 0x1.0p-53; }

  template <typename Items>
  void shuffle(Items& items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace doxa
