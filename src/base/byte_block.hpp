#pragma once

#include <hwy/highway.h>

#include <bit>
#include <cstddef>
#include <cstdint>

namespace doxa {

// Sixteen bytes tested at once; each test gives one bit a byte, the first byte lowest.
// Words and cells are about this long, so the baseline instruction set needs no dispatch.
class ByteBlock {
 public:
  static constexpr std::size_t size = 16;
  static constexpr std::uint32_t all = 0xFFFF;

  // Reads `size` bytes, which the caller's padding must cover.
  explicit ByteBlock(const char* bytes)
      : lanes_(hwy::HWY_NAMESPACE::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(bytes))) {}

  template <typename... Bytes>
  [[nodiscard]] std::uint32_t any_of(Bytes... bytes) const {
    return bits(either((lanes_ == splat(bytes))...));
  }
  [[nodiscard]] std::uint32_t within(char low, char high) const { return bits(range(low, high)); }
  [[nodiscard]] std::uint32_t non_ascii() const { return bits(lanes_ > splat('\x7F')); }
  [[nodiscard]] std::uint32_t same_as(const ByteBlock& other) const {
    return bits(lanes_ == other.lanes_);
  }

  // By adding lanes: the baseline has no instruction for std::popcount.
  [[nodiscard]] std::size_t count(char byte) const {
    const auto sums = SumsOf8(IfThenElseZero(lanes_ == splat(byte), splat(1)));
    return ReduceSum(hwy::HWY_NAMESPACE::DFromV<decltype(sums)>(), sums);
  }

  void store_lowercase(char* out) const {
    const Lanes shift = IfThenElseZero(range('A', 'Z'), splat('a' - 'A'));
    StoreU(lanes_ + shift, Tag(), reinterpret_cast<std::uint8_t*>(out));
  }

 private:
  using Tag = hwy::HWY_NAMESPACE::FixedTag<std::uint8_t, size>;
  using Lanes = hwy::HWY_NAMESPACE::Vec<Tag>;
  using Mask = hwy::HWY_NAMESPACE::Mask<Tag>;

  static Lanes splat(int byte) { return Set(Tag(), static_cast<std::uint8_t>(byte)); }
  static std::uint32_t bits(Mask mask) {
    return static_cast<std::uint32_t>(BitsFromMask(Tag(), mask));
  }
  template <typename... Masks>
  static Mask either(Mask first, Masks... rest) {
    ((first = Or(first, rest)), ...);
    return first;
  }
  [[nodiscard]] Mask range(char low, char high) const {
    const Lanes offset = lanes_ - splat(low);
    return Min(offset, splat(high - low)) == offset;
  }

  Lanes lanes_;
};

// The caller must have put one of the bytes at the end, followed by padding.
template <typename... Bytes>
char* find_any_of(char* at, Bytes... bytes) {
  for (;; at += ByteBlock::size) {
    if (const std::uint32_t found = ByteBlock(at).any_of(bytes...))
      return at + std::countr_zero(found);
  }
}

}  // namespace doxa
