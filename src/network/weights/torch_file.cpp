#include "network/weights/torch_file.hpp"

#include <utility>

#include "base/strings.hpp"
#include "network/weights/pickle.hpp"
#include "network/weights/zip_archive.hpp"

namespace doxa {
namespace {

using Kind = Pickle::Kind;
using Value = Pickle::Value;
using Storages = std::map<std::string, Storage>;

constexpr std::string_view stream_magic = "\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
constexpr std::int64_t stream_version = 1001;

// Interprets the pickle of a state dict.
class StateDict {
 public:
  explicit StateDict(FileCursor& cursor) : file_(&cursor.file()), pickle_(cursor) {}

  // By key. Their offsets are for the caller to find.
  [[nodiscard]] Storages storages() const {
    Storages found;
    for (const Value* reference : pickle_.persistent_values()) {
      const auto [key, storage] = read_storage(reference);
      const Storage& first = found.try_emplace(key, storage).first->second;
      require(first.size == storage.size && (first.type == storage.type || first.size == 0));
    }
    return found;
  }

  [[nodiscard]] StoredTensors tensors(const Storages& located) const {
    const Value& root = pickle_.root();
    if (root.kind != Kind::dict) file_->unsupported("something other than a state dict");
    StoredTensors found;
    for (std::size_t i = 0; i < root.items.size(); i += 2) {
      if (root.items[i + 1]->kind != Kind::call) continue;
      const std::string& name = as(Kind::string, root.items[i]).text;
      require(found.emplace(name, read_tensor(root.items[i + 1], located)).second);
    }
    return found;
  }

 private:
  void require(bool condition) const {
    if (!condition) file_->damaged("its description of a tensor is malformed");
  }

  [[nodiscard]] const Value& as(Kind kind, const Value* value) const {
    require(value->kind == kind);
    return *value;
  }

  // The arguments of a call, or the fields of a reference.
  [[nodiscard]] const std::vector<const Value*>& fields(Kind kind, const Value* value,
                                                        std::size_t at_least) const {
    const Value& tuple = as(Kind::sequence, as(kind, value).items.front());
    require(tuple.items.size() >= at_least);
    return tuple.items;
  }

  [[nodiscard]] std::size_t size(const Value* value) const {
    require(as(Kind::integer, value).integer >= 0);
    return static_cast<std::size_t>(value->integer);
  }

  [[nodiscard]] std::vector<std::size_t> sizes(const Value* value) const {
    std::vector<std::size_t> result;
    for (const Value* item : as(Kind::sequence, value).items) result.push_back(size(item));
    return result;
  }

  // ("storage", type, key, device, size), and in the older form a view that is now always None.
  [[nodiscard]] std::pair<std::string, Storage> read_storage(const Value* reference) const {
    const auto& id = fields(Kind::persistent, reference, 5);
    const ElementType* type =
        find_element_type(&ElementType::torch_storage, as(Kind::global, id[1]).text);
    require(id[0]->text == "storage" && type != nullptr);
    if (id.size() > 5 && id[5]->kind != Kind::none) file_->unsupported("views of storages");
    return {as(Kind::string, id[2]).text, {.type = type, .size = size(id[4])}};
  }

  // (storage, start, shape, strides, requires_grad, hooks, flags), perhaps inside a parameter.
  [[nodiscard]] StoredTensor read_tensor(const Value* value, const Storages& located) const {
    const Value* call =
        value->text.ends_with("_rebuild_parameter") ? fields(Kind::call, value, 1)[0] : value;
    const auto& arguments = fields(Kind::call, call, 4);
    require(call->text.starts_with("torch._utils._rebuild_tensor"));
    if (arguments.size() > 6 && !arguments[6]->items.empty()) {
      file_->unsupported("a tensor that is marked as negated");
    }
    return {*file_,
            located.at(read_storage(arguments[0]).first),
            {size(arguments[1]), sizes(arguments[2]), sizes(arguments[3])}};
  }

  const WeightFile* file_;
  Pickle pickle_;
};

}  // namespace

StoredTensors list_torch_zip(const WeightFile& file) {
  const std::map<std::string, ZipEntry> entries = list_zip_entries(file);
  // All entries lie in one folder, named after the file as it was first saved.
  const std::string first = entries.empty() ? "" : entries.begin()->first;
  const std::string folder = first.substr(0, first.find('/') + 1);
  const auto entry = [&](const std::string& name) {
    if (!entries.contains(folder + name)) file.damaged("it lacks the zip entry " + quote(name));
    return entries.at(folder + name);
  };

  if (entries.contains(folder + "byteorder") && file.text(entry("byteorder").offset, 3) == "big") {
    file.unsupported("big-endian numbers");
  }
  const ZipEntry pickle = entry("data.pkl");
  FileCursor cursor(file, pickle.offset);
  const StateDict dict(cursor);
  if (cursor.position() != pickle.offset + pickle.size) file.damaged("its pickle has a wrong size");

  Storages storages = dict.storages();
  for (auto& [key, storage] : storages) {
    const ZipEntry data = entry("data/" + key);
    if (data.size != file.product(storage.size, storage.type->bytes)) {
      file.damaged("a storage has a wrong size");
    }
    storage.offset = data.offset;
  }
  return dict.tensors(storages);
}

StoredTensors list_torch_stream(const WeightFile& file) {
  FileCursor cursor(file, 0);
  if (Pickle(cursor).root().text != stream_magic ||
      Pickle(cursor).root().integer != stream_version) {
    file.unsupported("a pickle that is not from torch.save");
  }
  const Pickle writer(cursor);  // Of no consequence: this form is little-endian on every machine.
  const StateDict dict(cursor);
  const Pickle keys(cursor);

  Storages unplaced = dict.storages();
  Storages storages;
  for (const Value* key : keys.root().items) {
    auto node = unplaced.extract(key->text);
    if (node.empty()) file.damaged("it has a storage that no tensor uses");
    Storage& storage = node.mapped();
    if (cursor.number(8) != storage.size) file.damaged("a storage has a wrong size");
    storage.offset = cursor.skip(file.product(storage.size, storage.type->bytes));
    storages.insert(std::move(node));
  }
  if (!unplaced.empty()) file.damaged("a tensor has no storage");
  return dict.tensors(storages);
}

}  // namespace doxa
