#include "table/arrow_module.hpp"

#include "base/module.hpp"

namespace doxa {

const ArrowModule& arrow_module() {
  static const void* const module = load_module("arrow", "Parquet and compression");
  return *static_cast<const ArrowModule*>(module);
}

}  // namespace doxa
