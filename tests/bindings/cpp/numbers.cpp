// Other kinds of number.
#include "check.hpp"

using namespace hotexpr;
using Z = std::complex<double>;

int main() {
  const Program root("a*sqrt(x)", "x; a");
  assert(eval_checked(root, {4}, {3})[0] == 6 && eval_checked<float>(root, {4}, {3})[0] == 6);
  std::vector<double> xs{1, 4, -1}, values(3), few(2);
  assert(thrown([&] { eval_checked_batch(root, {xs}, {3}, {values}); }).point() == 2 && values[1] == 6);
  assert(STATUS_OF(eval_checked_batch(root, {xs}, {3}, {few})) == HX_ERROR_WRONG_ARITY);

  const auto ranges = eval_interval(root, {{1, 4}, {-1, 9}}, {2});
  assert(ranges[0].lo == 2 && !ranges[0].maybe_nan && ranges[1].hi == 6 && ranges[1].maybe_nan);
  assert(eval_interval<float>(root, {{1, 4}}, {2})[0].hi == 4);

  assert(eval_double_double(Program("x - 1"), {{1, 1e-20}})[0].hi == 1e-20);
  assert(eval_dual(root, {{4, 1}}, {8})[0].d1 == 2);
  assert(eval_hyper_dual(root, {{4, 1, 1, 0}}, {32})[0].d12 == -1);
  assert(dual(root).output_count() == 2 && hyper_dual(root).input_count() == 4);

  ComplexFunction f("a*sqrt(z)", "z; a");
  std::vector<Z> zs{-4, {0, 2}};
  assert(STATUS_OF(f.evaluate({zs}, {zs})) != HX_OK);
  f.set("a", {0, 1}).evaluate({zs}, {zs});
  assert(f(-9.0) == -3.0 && zs == (std::vector<Z>{-2, {-1, 1}}));
  std::vector<std::complex<float>> narrow{{1, 1}};
  ComplexFunctionF32("z^2").evaluate({narrow}, {narrow});
  assert(narrow[0].imag() == 2);

  HostFunction twice("twice", [](double x) { return 2 * x; });
  twice.complex_form([](auto z, auto w) { *w.data() = 2.0 * *z.data(); });
  twice.interval_form([](auto x, auto y) { *y.data() = {2 * x.data()->lo, 2 * x.data()->hi}; });
  const Options options = Options().function(twice);
  assert(ComplexFunction("twice(z)", "z", options)(Z(1, 2)) == Z(2, 4));
  assert(eval_interval(Program("twice(x)", "x", options), {{1, 2}})[0].hi == 4);
}
