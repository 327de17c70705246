#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace doxa {

using TokenId = std::int32_t;

// The special tokens around one text, `opening text closing`, and around a pair,
// `opening first between second closing`.
struct TokenFrame {
  std::vector<TokenId> opening;
  std::vector<TokenId> between;
  std::vector<TokenId> closing;
};

// A pretrained model's tokeniser. Immutable, so threads can share it.
class SubwordTokeniser {
 public:
  virtual ~SubwordTokeniser() = default;

  // Appends the ids that the reference library gives with no special tokens added.
  virtual void encode(std::string_view text, std::vector<TokenId>& ids) const = 0;
  [[nodiscard]] virtual const TokenFrame& frame() const = 0;
  // One more than the highest id that `encode` or `frame` can give.
  [[nodiscard]] virtual std::size_t id_limit() const = 0;
};

// The local path of one of a model's files, or nothing if it has no such file.
using FindFile = std::function<std::optional<std::string>(const std::string& name)>;

// From tokenizer.json, or else from the older files. `model_type` is config.json's, and `model` is
// the name that errors give.
std::unique_ptr<const SubwordTokeniser> load_subword_tokeniser(const FindFile& find,
                                                               const std::string& model_type,
                                                               const std::string& model);

}  // namespace doxa
