// Defaults, constants, modules, tables and outlines.
#include "check.hpp"

using Names = std::vector<std::string>;

int main() {
  hotexpr::Function line("a*x + p[1]", "x; a = 2, p[2] = [0, 1]");
  assert(line(3.0) == 7 && line.set("p[1]", 4)(3.0) == 10);
  assert(line.program().param_default(0) == 2.0 && !line.program().param_default(3));
  assert(STATUS_OF(hotexpr::Function("a + b", "; a = 1, b")()) == HX_ERROR_UNDEFINED_VARIABLE);

  const std::vector<double> xs{0, 1}, ys{0, 1, 3}, values{0, 1, 2, 10, 11, 12};
  hotexpr::Options options;
  options.constant("c", 100).table("t", {xs, ys}, values);
  options.table("u", {{0, 1}}, {5, 6}, "nearest", "clamp").add_module("m", "f(a) = c*u(a)");
  const hotexpr::Function f("t(x, y) + f(y)", "x, y", options);
  assert(f(0.5, 2.0) == 606.5 && std::isnan(f(2.0, 0.0)));
  assert(STATUS_OF(options.table("t", {xs, xs}, values)) == HX_ERROR_WRONG_ARITY);
  assert(STATUS_OF(options.table("t", {xs}, xs, "smooth")) == HX_ERROR_INVALID_ARGUMENT);
  assert(mentions(thrown([&] { options.add_module("n", "g(a) = b"); }).what(), "module 'n'"));

  const hotexpr::Outline outline("c*rho(y) + f(x)", options);
  assert((outline.variables == Names{"x", "y"} && outline.functions == Names{"rho", "f"}));
  assert(outline.unknown_functions == Names{"rho"});
  const hotexpr::Outline matrix("e*A[1][2]");
  assert(matrix.constants == Names{"e"} && matrix.uses[1].name == "A" && matrix.uses[1].column == 3);
  assert((matrix.uses[1].shape == std::vector<std::size_t>{2, 3} && matrix.uses[0].shape.empty()));
  const auto tokens = hotexpr::tokens("c*sin(", options);
  assert(tokens.size() == 4 && tokens[0].kind == "constant" && tokens[2].length == 3);
  assert(hotexpr::tokens("").empty() && hotexpr::catalog(options).size() > hotexpr::catalog().size());
  assert(STATUS_OF(hotexpr::Outline{"2x"}) == HX_ERROR_SYNTAX);
}
