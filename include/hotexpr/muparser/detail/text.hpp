// A formula's names as muParser reads them, and our errors in muParser's terms.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "../../error.hpp"
#include "../muParserError.h"

namespace mu::detail {

// <cctype> would depend on the host's locale.
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_in_names(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// For names, in which only a letter's case changes this bit alone.
inline bool is_same_but_for_case(const std::string &a, const std::string &b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](char x, char y) { return (x | 32) == (y | 32); });
}

inline void check_name(const std::string &name) {
  if (name.empty() || is_digit(name[0]) || !std::all_of(name.begin(), name.end(), is_in_names))
    throw ParserError::Found(ecINVALID_NAME, "'" + name + "' is no valid name", name);
}

inline bool opens_bracket(const std::string &text, std::size_t at) {
  at = text.find_first_not_of(" \t\r\n\v\f", at);
  return at != text.npos && text[at] == '(';
}

/// Calls `visit(name, position, is_called)` for each name. An outline would not do: it takes `e` and
/// `pi` for constants, and ignores the case of functions.
template <class Visit> void for_each_name(const std::string &text, Visit visit) {
  for (std::size_t at = 0, start = 0; at < text.size(); start = at) {
    if (is_digit(text[at])) {
      while (is_digit(text[at]) || text[at] == '.') at++;
      // What is left of an exponent reads as one more number.
      if (text[at] == 'e' || text[at] == 'E') at++;
    } else if (is_in_names(text[at])) {
      while (is_in_names(text[at])) at++;
      visit(text.substr(start, at - start), static_cast<int>(start), opens_bracket(text, at));
    } else {
      at++;
    }
  }
}

/// The first bracket that closes one of the calls whose names start at `calls`, or `npos`.
inline std::size_t first_end_of_call(const std::string &text, const std::vector<int> &calls) {
  if (calls.empty()) return text.npos;
  auto next = calls.begin();
  int depth = 0;
  for (auto at = static_cast<std::size_t>(*next); at < text.size(); at++) {
    // A call within another ends before it.
    if (next != calls.end() && at == static_cast<std::size_t>(*next)) depth = 0, ++next;
    if (text[at] == '(') depth++;
    if (text[at] == ')' && --depth == 0) return at;
  }
  return text.npos;
}

inline EErrorCodes code_of_syntax_error(const hotexpr::Error &error, const std::string &text) {
  const std::string_view message = error.message();
  const auto says = [&](std::string_view part) { return message.find(part) != message.npos; };
  if (says("is empty")) return ecEMPTY_EXPRESSION;
  if (says("expected a value after")) return ecUNEXPECTED_EOF;
  if (says("is never closed")) return ecMISSING_PARENS;
  if (says("has no ':'")) return ecMISSING_ELSE_CLAUSE;
  const char first = text[error.offset()];
  if (says("expected an operator") && first != '(') {
    if (is_digit(first) || first == '.') return ecUNEXPECTED_VAL;
    return opens_bracket(text, error.offset() + error.length()) ? ecUNEXPECTED_FUN : ecUNEXPECTED_VAR;
  }
  if (first == '(' || first == ')') return ecUNEXPECTED_PARENS;
  if (first == ',') return ecUNEXPECTED_ARG_SEP;
  if (first == '?') return ecUNEXPECTED_CONDITIONAL;
  if (first == ':') return ecMISPLACED_COLON;
  const bool is_operator = std::string_view("+-*/^<>=!&|").find(first) != message.npos;
  return is_operator ? ecUNEXPECTED_OPERATOR : ecUNASSIGNABLE_TOKEN;
}

/// The message ends as in "expected 2, got 1".
inline EErrorCodes code_of_arity_error(const std::string &message) {
  const auto number_after = [&](const char *word) {
    return std::atol(&message[message.find_first_of("0123456789", message.rfind(word))]);
  };
  return number_after("got") < number_after("expected") ? ecTOO_FEW_PARAMS : ecTOO_MANY_PARAMS;
}

inline ParserError translated(const hotexpr::Error &error, const std::string &text) {
  // A host's function may have thrown an error about another text.
  if (error.offset() > text.size()) return ParserError(error.what());
  EErrorCodes code = ecGENERIC;
  const hx_status status = error.status();
  if (status == HX_ERROR_SYNTAX) code = code_of_syntax_error(error, text);
  if (status == HX_ERROR_WRONG_ARITY) code = code_of_arity_error(error.message());
  if (status == HX_ERROR_LIMIT) code = ecEXPRESSION_TOO_LONG;
  if (status == HX_ERROR_UNDEFINED_VARIABLE || status == HX_ERROR_FUNCTION_NOT_FOUND)
    code = ecUNASSIGNABLE_TOKEN;
  const bool has_place = error.line() != 0 && code != ecEMPTY_EXPRESSION;
  return ParserError::Found(code, error.what(), text.substr(error.offset(), error.length()),
                            has_place ? static_cast<int>(error.offset()) : -1, text);
}

} // namespace mu::detail
