#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace doxa {

// A flat map whose keys are already 64-bit hashes. The hash stands for the word or text itself:
// among a billion keys, two collide with a chance of 3%, and among a million, 3 in 100 million.
template <typename Value>
class HashTable {
 public:
  explicit HashTable(std::size_t expected = 0) { reset(expected); }

  // Empties the table and makes room for `expected` keys.
  void reset(std::size_t expected) {
    slots_.assign(std::bit_ceil(std::max<std::size_t>(16, 2 * expected)), Slot{});
    mask_ = slots_.size() - 1;
    size_ = 0;
  }

  [[nodiscard]] const Value* find(std::uint64_t key) const {
    const Slot& slot = slots_[position(key)];
    return slot.key == 0 ? nullptr : &slot.value;
  }

  // The value, or Value{} for an absent key, with no branch between the two.
  [[nodiscard]] const Value& get(std::uint64_t key) const { return slots_[position(key)].value; }

  Value& operator[](std::uint64_t key) {
    if (2 * size_ > mask_) grow();
    Slot& slot = slots_[position(key)];
    size_ += slot.key == 0 ? 1 : 0;
    slot.key = key | 1U;
    return slot.value;
  }

  void prefetch(std::uint64_t key) const { __builtin_prefetch(&slots_[(key >> 1U) & mask_]); }

  [[nodiscard]] std::size_t size() const { return size_; }

  // Calls visit(key, value). Keys come back with their lowest bit set, which lookups ignore.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (const Slot& slot : slots_) {
      if (slot.key != 0) visit(slot.key, slot.value);
    }
  }

 private:
  struct Slot {
    std::uint64_t key = 0;  // 0 is empty; stored keys are odd.
    Value value{};
  };

  [[nodiscard]] std::size_t position(std::uint64_t key) const {
    std::size_t i = (key >> 1U) & mask_;
    // One comparison for "neither this key nor empty": hits and misses take the same branch.
    while (std::min(slots_[i].key ^ (key | 1U), slots_[i].key) != 0) i = (i + 1) & mask_;
    return i;
  }

  void grow() {
    std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    mask_ = slots_.size() - 1;
    for (Slot& slot : old) {
      if (slot.key != 0) slots_[position(slot.key)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
};

}  // namespace doxa
