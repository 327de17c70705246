#pragma once

#include <simdjson.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "text/subword/added_tokens.hpp"
#include "text/subword/piece_table.hpp"

// What a tokeniser's JSON files have in common.
namespace doxa {

using Json = simdjson::dom::element;

// Calls read(root). Bad JSON, or a field that is missing or of the wrong type, is an InputError.
void read_json(const std::string& path, const std::function<void(Json)>& read);

// Nothing if the field is absent or null.
std::optional<Json> find_field(Json object, std::string_view name);

template <typename Value>
Value field_or(Json object, std::string_view name, Value fallback) {
  const std::optional<Json> field = find_field(object, name);
  return field ? field->get<Value>().value() : fallback;
}

// From {"piece": id, ...}.
PieceTable read_piece_ids(Json object, const std::string& path);

// From a string, or an object with "content". Unless it says, only a special token is not
// normalised.
AddedToken read_added_token(Json token, bool special);

}  // namespace doxa
