#include "text/subword/subword_tokeniser.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "text/subword/tokeniser_config.hpp"
#include "text/subword/tokeniser_parts.hpp"

namespace doxa {
namespace {

// Every added token, in the order in which those that the vocabulary lacks are given ids.
// Where a text is listed twice, its first entry holds.
std::vector<AddedToken> gather_added_tokens(const TokeniserParts& parts,
                                            const TokeniserConfig& config) {
  std::map<TokenId, AddedToken> by_id = config.lists_all_added ? config.added : parts.added;
  if (!config.lists_all_added) {
    by_id.insert(config.added.begin(), config.added.end());
  } else if (config.kind == TokeniserClass::generic) {
    by_id.insert(parts.added.begin(), parts.added.end());
  }
  std::vector<AddedToken> tokens;
  tokens.reserve(by_id.size() + config.specials.size() + parts.specials.size());
  for (const auto& [id, token] : by_id) tokens.push_back(token);
  for (const TokeniserConfig::Special& special : config.specials) tokens.push_back(special.token);
  tokens.insert(tokens.end(), parts.specials.begin(), parts.specials.end());
  return tokens;
}

class PretrainedTokeniser final : public SubwordTokeniser {
 public:
  PretrainedTokeniser(TokeniserParts parts, const TokeniserConfig& config, const std::string& model)
      : segmenter_(std::move(parts.segmenter)),
        raw_tokens_(model),
        normalised_tokens_(model),
        added_ids_(model, 0),
        id_limit_(segmenter_->pieces().id_limit()) {
    for (const AddedToken& token : gather_added_tokens(parts, config)) add(token);
    frame_ = config.kind == TokeniserClass::generic ? parts.frame : frame_of_class(config);
    for (const auto* run : {&frame_.opening, &frame_.between, &frame_.closing}) {
      for (const TokenId id : *run) id_limit_ = std::max<std::size_t>(id_limit_, id + 1);
    }
  }

  void encode(std::string_view text, std::vector<TokenId>& ids) const override {
    thread_local std::string buffer;
    raw_tokens_.split(text, ids, [&](std::string_view raw) {
      normalised_tokens_.split(segmenter_->normalise(raw, buffer), ids,
                               [&](std::string_view plain) { segmenter_->encode(plain, ids); });
    });
  }

  [[nodiscard]] const TokenFrame& frame() const override { return frame_; }
  [[nodiscard]] std::size_t id_limit() const override { return id_limit_; }

 private:
  void add(AddedToken token) {
    if (token.text.empty() || added_ids_.find(token.text) != no_token) return;
    TokenId id = segmenter_->pieces().find(token.text);
    if (id == no_token) id = static_cast<TokenId>(id_limit_++);
    added_ids_.add(token.text, id);
    if (token.normalised) {
      std::string buffer;
      token.text = std::string(segmenter_->normalise(token.text, buffer));
    }
    (token.normalised ? normalised_tokens_ : raw_tokens_).add(token, id);
  }

  [[nodiscard]] TokenFrame frame_of_class(const TokeniserConfig& config) const {
    const auto id = [&](std::string_view role) { return added_ids_.require(config.special(role)); };
    if (config.kind == TokeniserClass::bert) return bert_frame(id("cls_token"), id("sep_token"));
    if (config.kind == TokeniserClass::roberta)
      return roberta_frame(id("cls_token"), id("sep_token"));
    return roberta_frame(id("bos_token"), id("eos_token"));
  }

  std::unique_ptr<const Segmenter> segmenter_;
  AddedTokenFinder raw_tokens_;
  AddedTokenFinder normalised_tokens_;
  PieceTable added_ids_;
  std::size_t id_limit_;
  TokenFrame frame_;
};

}  // namespace

std::unique_ptr<const SubwordTokeniser> load_subword_tokeniser(const FindFile& find,
                                                               const std::string& model_type,
                                                               const std::string& model) {
  const std::optional<std::string> path = find("tokenizer.json");
  const TokeniserConfig config = read_tokeniser_config(find, model_type, model, path.has_value());
  return std::make_unique<PretrainedTokeniser>(
      path ? read_tokeniser_json(*path, config) : read_older_files(find, config, model), config,
      model);
}

}  // namespace doxa
