#include "network/pretrained.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numeric>

#include "base/descriptor.hpp"
#include "base/hash.hpp"
#include "base/parallel.hpp"
#include "base/progress.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/cpu/back_end.hpp"

namespace doxa {
namespace {

// Enough rows to pay for streaming the weights, and few enough to stay in one core's cache.
constexpr std::size_t batch_tokens = 256;

// Varied in subject, tone, length and script, to show which channels of a layer run large.
constexpr unsigned char calibration_file[] = {
#embed "src/network/calibration.txt"
};

void append(Sequences& to, const Sequences& from, std::size_t first_token, std::uint32_t length) {
  const auto copy = [&](std::vector<std::int32_t>& target, std::span<const std::int32_t> source) {
    std::ranges::copy(source.subspan(first_token, length), std::back_inserter(target));
  };
  copy(to.tokens, from.tokens);
  copy(to.types, from.types);
  to.lengths.push_back(length);
}

// Any change to a file changes its ctime, which unlike its mtime cannot be set back.
std::string describe_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_errno("cannot read " + path);
  return fmt::format("{} {} {}.{}\n", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

Precision parse_precision(const std::string& name) {
  if (name.empty() || name == "int8") return Precision::int8;
  if (name == "fp32") return Precision::fp32;
  throw InputError("there is no precision " + quote(name), "use int8 or fp32");
}

Pretrained::Pretrained(ModelSource& source, const EncoderConfig& config, Use use,
                       Precision precision) {
  std::string files;
  const FindFile find = [&](const std::string& name) {
    std::optional<std::string> path = source.find(name);
    if (path) files += describe_file(*path);
    return path;
  };
  find("config.json");
  const Architecture& architecture = *config.architecture;
  tokeniser_ = load_subword_tokeniser(find, std::string(architecture.model_type), source.name());
  if (tokeniser_->id_limit() > config.vocabulary) {
    throw InputError({.file = source.name(),
                      .cause = fmt::format("the tokeniser has {} and the network knows {}",
                                           counted(tokeniser_->id_limit(), "token"),
                                           with_commas(config.vocabulary)),
                      .remedy = "use the tokeniser that the model was trained with"});
  }
  if (2 * tokeniser_->id_limit() < config.vocabulary)
    note("The tokeniser has under half of the network's tokens; check that its files are whole.");
  if (use == Use::embedding) pooling_ = read_pooling_config(source);
  pooling_.longest = std::min(pooling_.longest, config.longest());

  const std::vector<std::string> weight_files = find_weight_files(source);
  for (const std::string& path : weight_files) files += describe_file(path);
  std::unique_ptr<const Checkpoint> checkpoint = open_checkpoint(weight_files);
  const bool prefixed =
      checkpoint->shape(std::string(architecture.prefix) + "embeddings.word_embeddings.weight")
          .has_value();
  encoder_ = std::make_unique<Encoder>(config, prefixed, use == Use::classifying);
  auto weights =
      std::make_shared<const Weights>(std::move(checkpoint), encoder_->parameters(), source.name());

  arithmetic_ = fmt::format("{} on {}", precision == Precision::fp32 ? "fp32" : "int8",
                            cpu::arithmetic_name());
  fingerprint_ = hash_bytes(files + DOXA_VERSION + arithmetic_, static_cast<std::uint64_t>(use));
  if (precision == Precision::fp32) {
    operations_ = cpu::fp32_operations(weights);
    return;
  }
  const std::uint64_t place = hash_bytes(
      std::filesystem::canonical(std::filesystem::absolute(weight_files.front()).parent_path())
          .string(),
      static_cast<std::uint64_t>(use));
  operations_ = cpu::int8_operations(
      weights, {.place = place, .contents = fingerprint_}, [&](const Operations& observed) {
        Sequences examples;
        for (const std::string_view text : split(trim(as_text(calibration_file)), '\n')) {
          const Sequences own = windows(text, nullptr);
          append(examples, own, 0, own.lengths[0]);
        }
        static_cast<void>(encoder_->token_vectors(observed, examples));
      });
}

Sequences Pretrained::windows(std::string_view text, const std::string_view* second) const {
  const TokenFrame& frame = tokeniser_->frame();
  std::vector<TokenId> ids;
  tokeniser_->encode(text, ids);
  std::vector<TokenId> ending;  // All that follows the first text.
  if (second != nullptr) {
    ending = frame.between;
    tokeniser_->encode(*second, ending);
    // The second text may take up what the first does not need, and at least half.
    const std::size_t room = pooling_.longest - frame.opening.size() - frame.closing.size();
    ending.resize(
        std::min(ending.size(), room - std::min(std::max<std::size_t>(ids.size(), 1), room / 2)));
  }
  ending.insert(ending.end(), frame.closing.begin(), frame.closing.end());

  const std::size_t room = pooling_.longest - frame.opening.size() - ending.size();
  const std::size_t count = std::max<std::size_t>(1, (ids.size() + room - 1) / room);
  Sequences all;
  for (std::size_t window = 0; window < count; ++window) {
    const std::size_t start = all.tokens.size();
    const std::size_t first = ids.size() * window / count;
    const auto own = std::span(ids).subspan(first, ids.size() * (window + 1) / count - first);
    all.tokens.insert(all.tokens.end(), frame.opening.begin(), frame.opening.end());
    all.tokens.insert(all.tokens.end(), own.begin(), own.end());
    all.types.resize(all.tokens.size() + (second != nullptr ? frame.between : frame.closing).size(),
                     0);
    all.tokens.insert(all.tokens.end(), ending.begin(), ending.end());
    all.types.resize(all.tokens.size(), 1);
    all.lengths.push_back(static_cast<std::uint32_t>(all.tokens.size() - start));
  }
  return all;
}

template <typename MakeWindows, typename Network>
std::vector<float> Pretrained::average(std::size_t count, std::size_t width,
                                       MakeWindows make_windows, Network network) const {
  std::vector<Sequences> of_text(count);
  parallel_for(count, [&](std::size_t text) { of_text[text] = make_windows(text); });

  // Batches of even size: a last one of a few tokens would cost as much in weights as any other.
  std::size_t total = 0;
  for (const Sequences& own : of_text) total += own.tokens.size();
  const std::size_t target =
      total / std::max<std::size_t>(1, (total + batch_tokens / 2) / batch_tokens);
  std::vector<Sequences> batches;
  for (const Sequences& own : of_text) {
    std::size_t first_token = 0;
    for (const std::uint32_t length : own.lengths) {
      if (batches.empty() || batches.back().tokens.size() >= target) batches.emplace_back();
      append(batches.back(), own, std::exchange(first_token, first_token + length), length);
    }
  }
  std::vector<std::vector<float>> outputs(batches.size());
  parallel_for(batches.size(),
               [&](std::size_t i) { outputs[i] = operations_->values(network(batches[i])); });

  std::vector<float> means(count * width);
  auto output = outputs.begin();
  std::size_t at = 0;
  for (std::size_t text = 0; text < count; ++text) {
    const std::size_t windows = of_text[text].lengths.size();
    for (std::size_t window = 0; window < windows; ++window, at += width) {
      if (at == output->size()) {
        ++output;
        at = 0;
      }
      for (std::size_t i = 0; i < width; ++i)
        means[text * width + i] += (*output)[at + i] / static_cast<float>(windows);
    }
  }
  return means;
}

std::vector<float> Pretrained::logits(std::span<const std::string_view> texts) const {
  return average(
      texts.size(), encoder_->config().labels.size(),
      [&](std::size_t i) { return windows(texts[i], nullptr); },
      [&](const Sequences& batch) { return encoder_->logits(*operations_, batch); });
}

std::vector<float> Pretrained::logits(std::span<const Pair> pairs) const {
  return average(
      pairs.size(), encoder_->config().labels.size(),
      [&](std::size_t i) { return windows(pairs[i].first, &pairs[i].second); },
      [&](const Sequences& batch) { return encoder_->logits(*operations_, batch); });
}

std::vector<float> Pretrained::embeddings(std::span<const std::string_view> texts) const {
  const std::size_t width = encoder_->config().width;
  std::vector<float> vectors = average(
      texts.size(), width, [&](std::size_t i) { return windows(texts[i], nullptr); },
      [&](const Sequences& batch) {
        return pooling_.first_token
                   ? encoder_->first_vectors(*operations_, batch)
                   : operations_->mean_rows(encoder_->token_vectors(*operations_, batch),
                                            batch.lengths);
      });
  for (std::size_t text = 0; text < texts.size() && pooling_.unit_length; ++text) {
    const std::span<float> own = std::span(vectors).subspan(text * width, width);
    const float length =
        std::max(1e-12F, std::sqrt(std::inner_product(own.begin(), own.end(), own.begin(), 0.0F)));
    for (float& value : own) value /= length;
  }
  return vectors;
}

std::vector<float> Pretrained::token_vectors(std::string_view text) const {
  return operations_->values(encoder_->token_vectors(*operations_, windows(text, nullptr)));
}

}  // namespace doxa
