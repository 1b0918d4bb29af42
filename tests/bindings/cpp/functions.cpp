#include "check.hpp"

using hotexpr::Function;

static void points() {
  Function f("x*x + y", "x, y");
  assert(f(3.0, 1.0) == 10 && f(3, 1) == 10 && f({0, 1}) == 1);
  assert(f(std::vector<double>{2, 1}) == 5);
  assert(Function("b - a")(1, 3) == 2 && Function("2^3")() == 8);
  assert(hotexpr::FunctionF32("x/3", "x")(1) == 1.0f / 3);
  assert(Function("a + b + c + d + f + g + h + i - j")(1, 1, 1, 1, 1, 1, 1, 1, 3) == 5);
  assert(STATUS_OF(f(1.0)) == HX_ERROR_WRONG_ARITY);

  const Function pair("s = x + y; d = x - y", "x, y -> s, d");
  double both[2];
  pair.call({5, 3}, both);
  assert(both[0] == 8 && both[1] == 2);
  assert(STATUS_OF(pair(5, 3)) == HX_ERROR_WRONG_ARITY);
  assert((pair.program().outputs() == std::vector<std::string>{"s", "d"}));
}

static void parameters_and_copies() {
  Function f("a*x + b", "x; a, b");
  f.set("a", 2);
  assert(mentions(thrown([&] { f(1); }).what(), "parameter 'b' has no value"));
  assert(STATUS_OF(f.callback()) == HX_ERROR_UNDEFINED_VARIABLE);
  assert(STATUS_OF(f.set("c", 1)) == HX_ERROR_UNDEFINED_VARIABLE);
  assert(f.set("b", 1)(3) == 7);

  Function copy = f;
  copy.set_all({10, 0});
  assert(copy(3) == 30 && f(3) == 7);
  const auto callback = f.callback();
  Function moved = std::move(f);
  assert(!f && STATUS_OF(f(3)) == HX_ERROR_INVALID_ARGUMENT);
  assert(moved(3) == 7 && callback.function(3, callback.data) == 7);
  moved = copy;
  copy = Function();
  assert(moved(3) == 30);
}

static void texts_and_errors() {
  const std::string_view line = "x + 1 and more";
  assert(Function(line.substr(0, 5), std::string("x"))(1) == 2);
  assert(STATUS_OF(Function(std::string("x\0+1", 4))) == HX_ERROR_INVALID_ARGUMENT);
  const auto error = thrown([] { Function("1 +\n  yy", "y"); });
  assert(error.status() == HX_ERROR_UNDEFINED_VARIABLE && error.line() == 2 && error.column() == 3);
  assert(error.offset() == 6 && error.length() == 2);
  assert(mentions(error.what(), "did you mean 'y'?") && !mentions(error.message(), "\n"));
  assert(hotexpr::constant("2^10") == 1024 && !hotexpr::version().empty());

  hotexpr::Options tight;
  const hotexpr::Options loose = tight;
  tight.max_text_bytes(3);
  assert(STATUS_OF(Function("x + 1", "x", tight)) == HX_ERROR_LIMIT);
  assert(Function("x + 1", "x", loose)(1) == 2);
  assert(STATUS_OF(tight.max_isa("mmx")) == HX_ERROR_INVALID_ARGUMENT);

  const hotexpr::Options copied = hotexpr::Options().dialect("muparser");
  assert(Function("rint(x)", "x", copied)(2.5) == 3 && Function("rint(x)", "x", loose)(2.5) == 2);
  assert(STATUS_OF(tight.dialect("basic")) == HX_ERROR_INVALID_ARGUMENT);
}

int main() {
  points();
  parameters_and_copies();
  texts_and_errors();
}
