#include "base/strings.hpp"
#include "models/fast/fast_model.hpp"
#include "models/registry.hpp"

namespace doxa {
namespace {

alignas(64) constexpr unsigned char model_file[] = {
#embed "models/fast/fast.doxa"
};

}  // namespace

std::shared_ptr<const Model> builtin_fast_model() {
  static const std::shared_ptr<const Model> model = [] {
    ModelReader in(as_text(model_file), nullptr, "the built-in model");
    return read_model(in);
  }();
  return model;
}

}  // namespace doxa
