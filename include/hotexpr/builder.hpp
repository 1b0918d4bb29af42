// Programs from C++ expressions in place of text.
#pragma once

#include "program.hpp"

namespace hotexpr {

/// A value in a builder, which it keeps alive; or a plain number, which goes with any builder.
class Expr {
public:
  Expr(double number = 0) noexcept : number_(number) {}

private:
  using Shared = std::shared_ptr<hx_builder>;
  friend class Builder;
  friend inline Expr call(std::string_view name, Span<const Expr> operands);

  Expr(Shared builder, hx_expr handle) : builder_(std::move(builder)), handle_(handle) {}

  static std::vector<hx_expr> handles(const Shared &builder, Span<const Expr> all) {
    std::vector<hx_expr> handles;
    for (const Expr &expr : all)
      handles.push_back(expr.builder_ ? expr.handle_
                                      : detail::make<hx_expr>(hx_builder_number, builder.get(),
                                                              expr.number_));
    return handles;
  }

  static Expr apply(const Shared &builder, std::string_view name, Span<const Expr> operands) {
    const std::vector<hx_expr> list = handles(builder, operands);
    return {builder, detail::make<hx_expr>(hx_builder_apply, builder.get(),
                                           detail::Text(name).get(), list.data(), list.size())};
  }

  Shared builder_;
  hx_expr handle_ = 0;
  double number_ = 0;
};

/// Makes programs without text. Its copies are the same builder.
class Builder {
public:
  /// Without a signature, each name that is used becomes an input, and they are sorted.
  explicit Builder(Signature signature = std::nullopt, const Options &options = {})
      : handle_(detail::make<hx_builder *>(hx_builder_new, detail::Text(signature).get(),
                                           options.handle()),
                hx_builder_free) {}

  Expr number(double value) const { return make(hx_builder_number, value); }
  /// An input or parameter, such as "x" or "u[2]".
  Expr variable(std::string_view name) const {
    return make(hx_builder_variable, detail::Text(name).get());
  }
  /// The one output of a text over the builder's variables.
  Expr parse(std::string_view text) const { return make(hx_builder_parse, detail::Text(text).get()); }
  /// A function by its name, or an operator by its sign. "+" and "*" take any number of operands.
  Expr apply(std::string_view name, Span<const Expr> operands) const {
    return Expr::apply(handle_, name, operands);
  }

  Program program(Span<const Expr> outputs) const {
    const std::vector<hx_expr> list = Expr::handles(handle_, outputs);
    return Program(
        detail::make<hx_program *>(hx_builder_program, handle_.get(), list.data(), list.size()));
  }

private:
  template <class F, class Arg> Expr make(F function, Arg arg) const {
    return {handle_, detail::make<hx_expr>(function, handle_.get(), arg)};
  }

  Expr::Shared handle_;
};

/// `Builder::apply` in the builder of the operands: `call("sin", {x})`.
inline Expr call(std::string_view name, Span<const Expr> operands) {
  for (const Expr &operand : operands)
    if (operand.builder_) return Expr::apply(operand.builder_, name, operands);
  throw Error(HX_ERROR_INVALID_ARGUMENT, "invalid argument: no operand is from a builder");
}

#define HOTEXPR_OPERATOR(sign) \
  inline Expr operator sign(const Expr &a, const Expr &b) { return call(#sign, {a, b}); }
#define HOTEXPR_ARITHMETIC(sign) \
  HOTEXPR_OPERATOR(sign)         \
  inline Expr &operator sign##=(Expr &a, const Expr &b) { return a = a sign b; }
HOTEXPR_ARITHMETIC(+) HOTEXPR_ARITHMETIC(-) HOTEXPR_ARITHMETIC(*) HOTEXPR_ARITHMETIC(/)
HOTEXPR_OPERATOR(%) HOTEXPR_OPERATOR(&&) HOTEXPR_OPERATOR(||) HOTEXPR_OPERATOR(==)
HOTEXPR_OPERATOR(!=) HOTEXPR_OPERATOR(<) HOTEXPR_OPERATOR(<=) HOTEXPR_OPERATOR(>)
HOTEXPR_OPERATOR(>=)
#undef HOTEXPR_ARITHMETIC
#undef HOTEXPR_OPERATOR

inline Expr operator-(const Expr &a) { return call("-", {a}); }
inline Expr operator!(const Expr &a) { return call("!", {a}); }
inline Expr pow(const Expr &base, const Expr &exponent) { return call("^", {base, exponent}); }
inline Expr diff(const Expr &f, const Expr &variable) { return call("diff", {f, variable}); }
/// `yes` where the condition is not zero, else `no`. Only that one is computed.
inline Expr where(const Expr &condition, const Expr &yes, const Expr &no) {
  return call("?", {condition, yes, no});
}

} // namespace hotexpr
