#pragma once

#include <string>

namespace doxa {

// Loads libdoxa_NAME.so and returns what its function doxa_NAME_module does. `purpose` says what
// the module is for, should it fail to load.
const void* load_module(const std::string& name, const std::string& purpose);

}  // namespace doxa
