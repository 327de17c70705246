#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace doxa {

// The settings of a TOML recipe, with any --set applied, by dotted key ("learner.c").
// Each part of a model reads its own settings and gives their defaults and ranges.
class Recipe {
 public:
  // `name` is a built-in recipe or a file; each override is KEY=VALUE.
  Recipe(const std::string& name, std::span<const std::string> overrides);

  bool flag(const std::string& key, bool fallback);
  double number(const std::string& key, double fallback, double least, double most);
  std::size_t count(const std::string& key, std::size_t fallback, std::size_t least,
                    std::size_t most);
  // [shortest, longest], one number for both, or [] for {0, 0}.
  std::pair<std::uint32_t, std::uint32_t> range(const std::string& key,
                                                std::pair<std::uint32_t, std::uint32_t> fallback,
                                                std::uint32_t most);
  std::string text(const std::string& key, const std::string& fallback);
  // The first choice is the default.
  std::string choice(const std::string& key, const std::vector<std::string>& choices);

  // Throws if the recipe has a setting that nothing has read, which is usually a typo.
  void refuse_unread_settings() const;

  [[noreturn]] void refuse(const std::string& key, const std::string& wanted) const;

 private:
  using Value = std::variant<bool, double, std::string, std::vector<double>>;

  const Value* read(const std::string& key);

  std::string name_;
  std::map<std::string, Value> settings_;
  std::vector<std::string> read_keys_;
};

struct BuiltinRecipe {
  std::string_view name;
  std::string_view toml;  // Its first line is a comment that describes it.
};

std::span<const BuiltinRecipe> builtin_recipes();

}  // namespace doxa
