#include <array>
#include <map>
#include <oneapi/dnnl/dnnl.hpp>

#include "network/cpu/dnnl_module.hpp"

namespace doxa::cpu {
namespace {

// oneDNN is built for an outside thread pool and is given none, so it runs on the calling thread.
class Module final : public DnnlModule {
 public:
  void multiply(Rows<std::uint8_t> x, std::size_t inputs, const std::int8_t* panels,
                std::size_t outputs, std::int32_t* sums) const override {
    thread_local dnnl::stream stream(engine_);
    thread_local std::map<Shape, Product> products;
    const Shape shape{static_cast<Size>(x.count), static_cast<Size>(x.stride),
                      static_cast<Size>(inputs), static_cast<Size>(outputs)};
    Product& product = products.try_emplace(shape, engine_, shape).first->second;
    product.arguments[DNNL_ARG_SRC].set_data_handle(x.data);
    product.arguments[DNNL_ARG_WEIGHTS].set_data_handle(const_cast<std::int8_t*>(panels));
    product.arguments[DNNL_ARG_DST].set_data_handle(sums);
    product.primitive.execute(stream, product.arguments);
    stream.wait();
  }

 private:
  using Size = dnnl::memory::dim;
  using Shape = std::array<Size, 4>;

  struct Product {
    Product(const dnnl::engine& engine, const Shape& shape) {
      using Type = dnnl::memory::data_type;
      using Layout = dnnl::memory::format_tag;
      const auto [rows, stride, inputs, outputs] = shape;
      const dnnl::memory::desc x({rows, inputs}, Type::u8, {stride, 1});
      // Panels of 64 outputs in fours of inputs: the same bytes as Doxa's own layout.
      const dnnl::memory::desc weights({inputs, outputs}, Type::s8, Layout::BA16a64b4a);
      const dnnl::memory::desc sums({rows, outputs}, Type::s32, Layout::ab);
      primitive = dnnl::matmul({engine, x, weights, sums});
      arguments = {{DNNL_ARG_SRC, {x, engine, DNNL_MEMORY_NONE}},
                   {DNNL_ARG_WEIGHTS, {weights, engine, DNNL_MEMORY_NONE}},
                   {DNNL_ARG_DST, {sums, engine, DNNL_MEMORY_NONE}}};
    }

    dnnl::matmul primitive;
    std::unordered_map<int, dnnl::memory> arguments;
  };

  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
};

}  // namespace
}  // namespace doxa::cpu

extern "C" const void* doxa_dnnl_module() {
  static const doxa::cpu::Module module;
  return static_cast<const doxa::cpu::DnnlModule*>(&module);
}
