#pragma once

#include <cstddef>
#include <cstdint>

#include "network/cpu/kernels.hpp"

namespace doxa::cpu {

// Products of bytes by oneDNN, for the instructions that Doxa's own kernels do not use: AMX, and
// VNNI on processors without the rest of Ice Lake's AVX-512. Loaded only on those.
class DnnlModule {
 public:
  static constexpr std::size_t panel_width = 64;

  virtual ~DnnlModule() = default;

  // Writes the raw sums, with no gaps between rows. Each new shape is compiled on first use.
  virtual void multiply(Rows<std::uint8_t> x, std::size_t inputs, const std::int8_t* panels,
                        std::size_t outputs, std::int32_t* sums) const = 0;
};

}  // namespace doxa::cpu
