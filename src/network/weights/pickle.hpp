#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "network/weights/weight_file.hpp"

namespace doxa {

// Python's pickle format, as far as a state dict uses it. Nothing is executed: a call is only
// recorded, and a name that a state dict has no need of is refused.
class Pickle {
 public:
  enum class Kind : std::uint8_t {
    none,
    integer,     // `integer`; booleans too.
    opaque,      // `text` has the bytes of a float or of a very long integer.
    string,      // `text`.
    sequence,    // `items`: a tuple or a list.
    dict,        // `items`: keys and values in turn.
    global,      // `text`: "module.name".
    call,        // `text` is the function, and its one item the arguments.
    persistent,  // Its one item identifies something that is stored outside the pickle.
  };

  struct Value {
    Kind kind = Kind::none;
    std::int64_t integer = 0;
    std::string text{};
    std::vector<const Value*> items{};
  };

  // Reads one pickle, and leaves the cursor after it.
  explicit Pickle(FileCursor& cursor);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  [[nodiscard]] const Value& root() const { return *root_; }
  // Every reference to something stored outside, whether or not the root leads to it.
  [[nodiscard]] std::vector<const Value*> persistent_values() const;

 private:
  class Machine;

  // Values point to each other but own nothing, so neither depth nor a cycle can do harm.
  std::deque<Value> values_;
  const Value* root_;
};

}  // namespace doxa
