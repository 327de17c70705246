#include <simdjson.h>

#include <set>

#include "base/files.hpp"
#include "base/strings.hpp"
#include "doxa/error.hpp"
#include "network/checkpoint.hpp"

namespace doxa {
namespace {

constexpr std::size_t max_index_bytes = std::size_t{64} << 20U;

std::set<std::string> shard_names(const std::string& index) {
  const auto refusal = [&](const std::string& cause) {
    return InputError({.file = index, .cause = cause, .remedy = "download or copy it again"});
  };
  std::set<std::string> names;
  try {
    simdjson::dom::parser parser;
    const std::string text = read_file(index, max_index_bytes);
    const simdjson::dom::object weight_map = parser.parse(text)["weight_map"];
    for (const auto [tensor, shard] : weight_map) names.emplace(std::string_view(shard));
  } catch (const simdjson::simdjson_error&) {
    throw refusal("is not JSON with a \"weight_map\" from tensors to files");
  }
  if (names.empty()) throw refusal("names no shards");
  return names;
}

std::vector<std::string> find_shards(ModelSource& source, const std::string& index) {
  std::vector<std::string> paths;
  for (const std::string& name : shard_names(index)) {
    const std::optional<std::string> path = source.find(name);
    if (!path) {
      throw InputError({.file = source.name(),
                        .cause = "lacks the shard " + quote(name) + ", which its index names",
                        .remedy = "download or copy the whole model"});
    }
    paths.push_back(*path);
  }
  return paths;
}

}  // namespace

std::vector<std::string> find_weight_files(ModelSource& source) {
  for (const std::string name : {"model.safetensors", "pytorch_model.bin"}) {
    if (const auto whole = source.find(name)) return {*whole};
    if (const auto index = source.find(name + ".index.json")) return find_shards(source, *index);
  }
  throw InputError({.file = source.name(),
                    .cause = "has neither model.safetensors nor pytorch_model.bin",
                    .remedy = "choose a model with PyTorch weights, and if it is from the hub, "
                              "fetch it once without HF_HUB_OFFLINE"});
}

}  // namespace doxa
