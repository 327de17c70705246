#include "table/arrow_module.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace doxa {

const ArrowModule& arrow_module() {
  static const ArrowModule* const module = [] {
    void* library = dlopen("libdoxa_arrow.so", RTLD_LAZY | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, "doxa_arrow_module");
    if (entry == nullptr) {
      throw std::runtime_error(std::string("cannot load Parquet and compression: ") + dlerror());
    }
    return reinterpret_cast<const ArrowModule* (*)()>(entry)();
  }();
  return *module;
}

}  // namespace doxa
