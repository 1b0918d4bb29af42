// The exception that every failure throws.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "../hotexpr.h"

namespace hotexpr {

/// Why a call failed. `what()` is the report: the message, the source line, a caret and a hint.
class Error : public std::runtime_error {
public:
  explicit Error(const hx_error *error)
      : std::runtime_error(hx_error_report(error)), message_(hx_error_message(error)),
        status_(hx_error_status(error)), line_(hx_error_line(error)),
        column_(hx_error_column(error)), offset_(hx_error_offset(error)),
        length_(hx_error_length(error)), point_(hx_error_point(error)) {}

  Error(hx_status status, const std::string &message)
      : std::runtime_error(message), message_(message), status_(status) {}

  /// One of the `HX_ERROR_` values.
  hx_status status() const noexcept { return status_; }
  /// One line that says what is wrong.
  const char *message() const noexcept { return message_.what(); }
  /// The place in the formula, from 1; 0 if the fault has none.
  std::size_t line() const noexcept { return line_; }
  std::size_t column() const noexcept { return column_; }
  /// The bytes of the formula to underline.
  std::size_t offset() const noexcept { return offset_; }
  std::size_t length() const noexcept { return length_; }
  /// The first point of a batch that failed, from 0; SIZE_MAX for any other error.
  std::size_t point() const noexcept { return point_; }

private:
  std::runtime_error message_; // a string whose copy cannot throw
  hx_status status_;
  std::size_t line_ = 0, column_ = 0, offset_ = 0, length_ = 0, point_ = SIZE_MAX;
};

} // namespace hotexpr
