#include <algorithm>

#include "base/environment.hpp"
#include "base/module.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/cpu/aligned.hpp"
#include "network/cpu/dnnl_module.hpp"
#include "network/cpu/kernels.hpp"

namespace doxa::cpu {
namespace {

void multiply_with_dnnl(Rows<std::uint8_t> x, const RowScale* scales, const ByteLayer& layer,
                        Columns columns, Activation activation, Rows<float> out) {
  constexpr std::size_t columns_at_once = 256;  // So that the sums are still in cache to be scaled.
  static const auto& dnnl = *static_cast<const DnnlModule*>(load_module("dnnl", "oneDNN"));
  thread_local Aligned<std::int32_t> memory;
  // Whole AMX tiles, which also leaves few shapes to compile.
  const std::size_t rows = (x.count + spare_rows) / (spare_rows + 1) * (spare_rows + 1);
  std::int32_t* const sums = at_least(memory, rows * columns_at_once);
  for (std::size_t first = columns.begin; first < columns.end; first += columns_at_once) {
    const std::size_t count = std::min(columns_at_once, columns.end - first);
    dnnl.multiply(x.part(0, rows), layer.inputs, layer.panels + first * layer.inputs, count, sums);
    own_kernels().front().dequantise({sums, x.count, count}, scales, layer, {first, first + count},
                                     activation, out);
  }
}

// Best first.
std::vector<Kernels> usable_kernels() {
  std::vector<Kernels> usable = own_kernels();
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni") || __builtin_cpu_supports("avxvnni")) {
    Kernels borrowed = usable.front();
    const bool is_faster = __builtin_cpu_supports("amx-int8") || borrowed.adds_in_16_bits;
    borrowed.name = "oneDNN";
    borrowed.byte_panel_width = DnnlModule::panel_width;
    borrowed.adds_in_16_bits = false;
    borrowed.multiply_bytes = multiply_with_dnnl;
    usable.insert(usable.begin() + (is_faster ? 0 : 1), borrowed);
  }
#endif
  return usable;
}

Kernels choose() {
  const std::optional<std::string> wanted = environment({"DOXA_KERNELS"});
  std::vector<std::string> names;
  for (const Kernels& one : usable_kernels()) {
    if (!wanted || to_lower(*wanted) == to_lower(one.name)) return one;
    names.emplace_back(one.name);
  }
  throw InputError("this processor cannot run DOXA_KERNELS=" + wanted.value_or(""),
                   "unset it, or use one of " + join(names));
}

}  // namespace

const Kernels& kernels() {
  static const Kernels chosen = choose();
  return chosen;
}

}  // namespace doxa::cpu
