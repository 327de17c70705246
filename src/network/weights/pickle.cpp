#include "network/weights/pickle.hpp"

#include <fmt/format.h>

#include <map>
#include <utility>

#include "base/strings.hpp"
#include "network/weights/element_type.hpp"

namespace doxa {
namespace {

// A tensor takes about 35 instructions. With these limits, memory is bounded too.
constexpr std::size_t max_instructions = 2'000'000;
constexpr std::size_t max_text_bytes = 4096;

constexpr std::string_view ordered_dict = "collections.OrderedDict";
constexpr std::string_view tensor_builders =
    "torch._utils._rebuild_tensor torch._utils._rebuild_tensor_v2 torch._utils._rebuild_parameter";

// Named as in Python's pickletools.
enum class Opcode : std::uint8_t {
  mark = '(',
  empty_tuple = ')',
  stop = '.',
  binfloat = 'G',
  binint = 'J',
  binint1 = 'K',
  binint2 = 'M',
  none = 'N',
  binpersid = 'Q',
  reduce = 'R',
  binstring = 'T',
  short_binstring = 'U',
  binunicode = 'X',
  empty_list = ']',
  append = 'a',
  build = 'b',
  global = 'c',
  appends = 'e',
  binget = 'h',
  long_binget = 'j',
  binput = 'q',
  long_binput = 'r',
  setitem = 's',
  tuple = 't',
  setitems = 'u',
  empty_dict = '}',
  proto = 0x80,
  tuple1 = 0x85,
  tuple2 = 0x86,
  tuple3 = 0x87,
  newtrue = 0x88,
  newfalse = 0x89,
  long1 = 0x8A,
  short_binunicode = 0x8C,
  stack_global = 0x93,
  memoize = 0x94,
  frame = 0x95,
};

}  // namespace

class Pickle::Machine {
 public:
  Machine(FileCursor& cursor, std::deque<Value>& values) : cursor_(&cursor), values_(&values) {}

  const Value* run() {
    for (std::size_t i = 0; i < max_instructions; ++i) {
      const auto opcode = static_cast<Opcode>(cursor_->number(1));
      if (opcode == Opcode::stop) {
        require(stack_.size() == 1 && marks_.empty());
        return &pop();
      }
      step(opcode);
    }
    cursor_->file().unsupported("a pickle far longer than a model needs");
  }

 private:
  using Items = std::vector<const Value*>;

  void step(Opcode opcode) {
    using enum Opcode;
    // clang-format off
    switch (opcode) {
      case proto:            cursor_->skip(1); break;
      case frame:            cursor_->skip(8); break;
      case mark:             marks_.push_back(stack_.size()); break;

      case none:             push({}); break;
      case newfalse:         push_integer(0); break;
      case newtrue:          push_integer(1); break;
      case binint1:          push_integer(number(1)); break;
      case binint2:          push_integer(number(2)); break;
      case binint:           push_signed(4); break;
      case long1:            push_signed(number(1)); break;
      case binfloat:         push_text(Kind::opaque, 8); break;
      case short_binstring:
      case short_binunicode: push_text(Kind::string, number(1)); break;
      case binstring:
      case binunicode:       push_text(Kind::string, number(4)); break;

      case empty_list:
      case empty_tuple:      push_sequence({}); break;
      case tuple1:           push_sequence(pop_items(1)); break;
      case tuple2:           push_sequence(pop_items(2)); break;
      case tuple3:           push_sequence(pop_items(3)); break;
      case tuple:            push_sequence(pop_to_mark()); break;
      case append:           extend(Kind::sequence, pop_items(1)); break;
      case appends:          extend(Kind::sequence, pop_to_mark()); break;
      case empty_dict:       push({.kind = Kind::dict}); break;
      case setitem:          extend(Kind::dict, pop_items(2)); break;
      case setitems:         extend(Kind::dict, pop_to_mark()); break;

      case binput:           remember(number(1)); break;
      case long_binput:      remember(number(4)); break;
      case memoize:          remember(memo_.size()); break;
      case binget:           recall(number(1)); break;
      case long_binget:      recall(number(4)); break;

      case global:           push_global_from_lines(); break;
      case stack_global:     push_global_from_stack(); break;
      case reduce:           record_call(); break;
      case build:            pop(); break;  // A state dict's attributes hold only version numbers.
      case binpersid:        push({.kind = Kind::persistent, .items = pop_items(1)}); break;
      default:               refuse(opcode);
    }
    // clang-format on
  }

  [[noreturn]] void refuse(Opcode opcode) const {
    cursor_->file().unsupported(
        fmt::format("the pickle instruction {:#04x}", static_cast<unsigned>(opcode)));
  }

  void require(bool condition) const {
    if (!condition) cursor_->file().damaged("its pickle is malformed");
  }

  std::size_t number(std::size_t bytes) { return cursor_->number(bytes); }

  std::string line() {
    std::string text;
    for (std::string next; (next = cursor_->text(1)) != "\n"; text += next) {
      require(text.size() < max_text_bytes);
    }
    return text;
  }

  // How many values lie above the last mark.
  [[nodiscard]] std::size_t depth() const {
    return stack_.size() - (marks_.empty() ? 0 : marks_.back());
  }

  Value& top() {
    require(depth() > 0);
    return *stack_.back();
  }

  const Value& pop() { return *pop_items(1).front(); }

  Items pop_items(std::size_t count) {
    require(count <= depth());
    Items items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  Items pop_to_mark() {
    require(!marks_.empty());
    Items items = pop_items(depth());
    marks_.pop_back();
    return items;
  }

  void push(Value value) { stack_.push_back(&values_->emplace_back(std::move(value))); }

  void push_sequence(Items items) { push({.kind = Kind::sequence, .items = std::move(items)}); }

  void push_integer(std::size_t bits) {
    push({.kind = Kind::integer, .integer = static_cast<std::int64_t>(bits)});
  }

  void push_signed(std::size_t bytes) {
    if (bytes > 8) {
      push_text(Kind::opaque, bytes);
    } else {
      const std::size_t sign_bit = bytes == 0 ? 0 : std::size_t{1} << (8 * bytes - 1);
      push_integer((number(bytes) ^ sign_bit) - sign_bit);
    }
  }

  void push_text(Kind kind, std::size_t bytes) {
    require(bytes <= max_text_bytes);
    push({.kind = kind, .text = cursor_->text(bytes)});
  }

  void extend(Kind kind, const Items& items) {
    Value& target = top();
    require(target.kind == kind && (kind != Kind::dict || items.size() % 2 == 0));
    target.items.insert(target.items.end(), items.begin(), items.end());
  }

  void remember(std::size_t slot) { memo_[slot] = &top(); }

  void recall(std::size_t slot) {
    require(memo_.contains(slot));
    stack_.push_back(memo_[slot]);
  }

  void push_global(const std::string& module, const std::string& member) {
    std::string name = module + '.' + member;
    if (name != ordered_dict && !is_listed(name, tensor_builders) &&
        find_element_type(&ElementType::torch_storage, name) == nullptr) {
      cursor_->file().unsupported("the Python object " + quote(name));
    }
    push({.kind = Kind::global, .text = std::move(name)});
  }

  void push_global_from_lines() {
    const std::string module = line();
    push_global(module, line());
  }

  void push_global_from_stack() {
    const Items names = pop_items(2);
    require(names[0]->kind == Kind::string && names[1]->kind == Kind::string);
    push_global(names[0]->text, names[1]->text);
  }

  void record_call() {
    const Value& arguments = pop();
    const Value& function = pop();
    require(function.kind == Kind::global && arguments.kind == Kind::sequence);
    if (function.text != ordered_dict) {
      push({.kind = Kind::call, .text = function.text, .items = {&arguments}});
      return;
    }
    push({.kind = Kind::dict});
    if (arguments.items.empty()) return;
    // Python 2 passes the items as a list of pairs. Each pair took an instruction to make.
    for (const Value* pair : arguments.items.front()->items) {
      require(pair->items.size() == 2 && ++pairs_copied_ < max_instructions);
      extend(Kind::dict, pair->items);
    }
  }

  FileCursor* cursor_;
  std::deque<Value>* values_;
  std::vector<Value*> stack_;
  std::vector<std::size_t> marks_;
  std::map<std::size_t, Value*> memo_;
  std::size_t pairs_copied_ = 0;
};

Pickle::Pickle(FileCursor& cursor) : root_(Machine(cursor, values_).run()) {}

std::vector<const Pickle::Value*> Pickle::persistent_values() const {
  std::vector<const Value*> found;
  for (const Value& value : values_) {
    if (value.kind == Kind::persistent) found.push_back(&value);
  }
  return found;
}

}  // namespace doxa
