#include "network/weights/element_type.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace doxa {
namespace {

float from_fp64(double value) { return static_cast<float>(value); }

float from_bf16(std::uint16_t bits) { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

// The baseline instruction set has no such conversion, and the compiler's is a library call.
float from_fp16(std::uint16_t bits) {
  const std::uint32_t magnitude = bits & 0x7FFFU;
  const std::uint32_t exponent_shift = magnitude >= 0x7C00U ? 255 - 31 : 127 - 15;
  const std::uint32_t normal = (magnitude << 13U) + (exponent_shift << 23U);
  const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  return std::bit_cast<float>((bits & 0x8000U) << 16U | (magnitude < 0x400U ? subnormal : normal));
}

void read_fp32(const WeightFile& file, std::size_t offset, std::span<float> out) {
  file.read(offset, std::as_writable_bytes(out));
}

template <typename Stored, float (*Convert)(Stored)>
void read_converted(const WeightFile& file, std::size_t offset, std::span<float> out) {
  constexpr std::size_t piece = 32768;  // Small enough to stay in the cache.
  std::vector<Stored> stored;
  for (std::size_t done = 0; done < out.size(); done += piece) {
    stored.resize(std::min(piece, out.size() - done));
    file.read(offset + done * sizeof(Stored), std::as_writable_bytes(std::span(stored)));
    std::ranges::transform(stored, &out[done], [](Stored value) { return Convert(value); });
  }
}

constexpr auto element_types = std::to_array<ElementType>({
    {"F32", "torch.FloatStorage", 4, read_fp32},
    {"F16", "torch.HalfStorage", 2, read_converted<std::uint16_t, from_fp16>},
    {"BF16", "torch.BFloat16Storage", 2, read_converted<std::uint16_t, from_bf16>},
    {"F64", "torch.DoubleStorage", 8, read_converted<double, from_fp64>},
    {"I64", "torch.LongStorage", 8},
    {"I32", "torch.IntStorage", 4},
    {"I16", "torch.ShortStorage", 2},
    {"I8", "torch.CharStorage", 1},
    {"U64", "", 8},
    {"U32", "", 4},
    {"U16", "", 2},
    {"U8", "torch.ByteStorage", 1},
    {"BOOL", "torch.BoolStorage", 1},
});

}  // namespace

const ElementType* find_element_type(std::string_view ElementType::* format,
                                     std::string_view name) {
  const auto* found = std::ranges::find(element_types, name, format);
  return name.empty() || found == element_types.end() ? nullptr : found;
}

}  // namespace doxa
