#include "table/formulas.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace doxa {
namespace {

// "@name" starts a formula only if a call or an operator follows, and then does harm only with a
// function call or a link to another program (program|topic!item) in it.
bool is_formula_after_at_sign(std::string_view cell) {
  std::size_t at = 1;
  while (at < cell.size() && (is_alphanumeric(cell[at]) || cell[at] == '_' || cell[at] == '.'))
    ++at;
  if (at < cell.size() && (cell[at] == '(' || cell[at] == '|')) return true;
  while (at < cell.size() && cell[at] == ' ') ++at;
  if (at == cell.size() || is_alphanumeric(cell[at]) || !is_one_of(cell[at], "+-*/&^=<>|(")) {
    return false;
  }
  for (std::size_t i = at + 1; i < cell.size(); ++i) {
    if (cell[i] == '(' && is_alphanumeric(cell[i - 1])) return true;
  }
  return cell.find('!', std::min(cell.size(), cell.find('|'))) != std::string_view::npos;
}

}  // namespace

bool is_formula(std::string_view cell) {
  while (!cell.empty() && is_space(cell[0])) cell.remove_prefix(1);
  if (cell.size() < 2) return false;
  if (cell[0] == '@') return is_formula_after_at_sign(cell);
  return cell[0] == '=' || ((cell[0] == '+' || cell[0] == '-') && !parse_decimal(cell));
}

}  // namespace doxa
