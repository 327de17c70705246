#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace doxa::cpu {

// A vector load that straddles two cache lines costs twice as much.
template <typename Element>
struct CacheLineAllocator {
  using value_type = Element;
  static constexpr std::align_val_t alignment{64};

  Element* allocate(std::size_t count) {
    return static_cast<Element*>(::operator new(count * sizeof(Element), alignment));
  }
  void deallocate(Element* memory, std::size_t /*count*/) { ::operator delete(memory, alignment); }
  bool operator==(const CacheLineAllocator&) const = default;
};

template <typename Element>
using Aligned = std::vector<Element, CacheLineAllocator<Element>>;

// Scratch memory that only grows, so that it is not cleared again.
template <typename Element>
Element* at_least(Aligned<Element>& memory, std::size_t count) {
  if (memory.size() < count) memory.assign(count, {});
  return memory.data();
}

}  // namespace doxa::cpu
