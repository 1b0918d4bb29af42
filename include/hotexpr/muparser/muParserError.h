// The exception of muParser's interface.
#pragma once

#include <utility>

#include "muParserDef.h"

namespace mu {

/// As in muParser, it is no std::exception, so a host's handlers catch what they did.
class ParserError {
public:
  ParserError() = default;
  explicit ParserError(string_type message) : ParserError(ecGENERIC, std::move(message), "", -1) {}
  ParserError(const char_type *message, int position = -1, string_type token = {})
      : ParserError(ecGENERIC, message, std::move(token), position) {}

  /// An error that the parser itself finds.
  static ParserError Found(EErrorCodes code, string_type message, string_type token,
                           int position = -1, const string_type &formula = {}) {
    ParserError error(code, std::move(message), std::move(token), position);
    error.SetFormula(formula);
    return error;
  }

  void SetFormula(const string_type &formula) { formula_ = formula; }
  const string_type &GetExpr() const { return formula_; }
  const string_type &GetMsg() const { return message_; }
  const string_type &GetToken() const { return token_; }
  /// Where the token starts in the formula, from 0; -1 if the fault has no place.
  int GetPos() const { return position_; }
  EErrorCodes GetCode() const { return code_; }

private:
  ParserError(EErrorCodes code, string_type message, string_type token, int position)
      : message_(std::move(message)), token_(std::move(token)), position_(position), code_(code) {}

  string_type message_, token_, formula_;
  int position_ = -1;
  EErrorCodes code_ = ecUNDEFINED;
};

} // namespace mu
