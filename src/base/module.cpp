#include "base/module.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace doxa {

const void* load_module(const std::string& name, const std::string& purpose) {
  void* library = dlopen(("libdoxa_" + name + ".so").c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* entry = library == nullptr ? nullptr : dlsym(library, ("doxa_" + name + "_module").c_str());
  if (entry == nullptr) throw std::runtime_error("cannot load " + purpose + ": " + dlerror());
  return reinterpret_cast<const void* (*)()>(entry)();
}

}  // namespace doxa
