#include "check.hpp"

#include <limits>
#include <thread>

using Shape = std::vector<std::size_t>;

template <class T> static void vectors() {
  const hotexpr::Program program("q[i] + 100*size(q)", "i; q[]");
  const hotexpr::BasicFunction<T> f(program);
  assert(mentions(thrown([&] { f(T(0)); }).message(), "'q' is not bound"));
  std::vector<T> q{1, 2, 3};
  program.bind_array("q", q);
  q[2] = 4;
  assert(f(T(2)) == 304);

  // AddressSanitizer does not see machine code, but a read outside would give a number.
  using Limits = std::numeric_limits<T>;
  const std::vector<T> odd{0, -1, 2, T(0.5), Limits::quiet_NaN(), Limits::infinity(), Limits::lowest()};
  std::vector<T> out(odd.size());
  program.bind_array("q", &q[2], {2}, {-2 * std::ptrdiff_t(sizeof(T))});
  f.evaluate({odd}, {out});
  assert(out[0] == 204 && f(T(1)) == 201);
  for (std::size_t at = 1; at < out.size(); at++) assert(std::isnan(out[at]));
  q.clear();
  program.bind_array("q", q);
  assert(std::isnan(f(T(0))));

  assert(STATUS_OF(program.bind_array("q", out.data(), {2}, {8, 8})) == HX_ERROR_WRONG_ARITY);
  assert(STATUS_OF(f(T(0))) == HX_ERROR_INVALID_ARGUMENT);
  assert(STATUS_OF(program.bind_array("p", out)) == HX_ERROR_UNDEFINED_VARIABLE);
  program.bind_array("q", out);
  program.unbind_array("q");
  assert(STATUS_OF(f.evaluate({odd}, {out})) == HX_ERROR_INVALID_ARGUMENT);
}

static void matrices() {
  hotexpr::Function f("(A @ p[i])[0]", "i; A[2][3], p[][3]");
  const auto arrays = f.program().arrays();
  assert(arrays.size() == 1 && arrays[0].name == "p" && (arrays[0].shape == Shape{0, 3}));
  const double A[2][3] = {{1, 10, 100}, {0, 0, 0}}, p[2][3] = {{1, 2, 3}, {4, 5, 6}};
  f.set_all({&A[0][0], 6});
  f.program().bind_array("p", &p[0][0], {2, 3});
  assert(f(1) == 654);
  assert(STATUS_OF(f.program().bind_array("p", &p[0][0], {3, 2})) == HX_ERROR_INVALID_ARGUMENT);
}

static void threads() {
  const hotexpr::Program program("sum(q) + common[0]", "; q[], common[]");
  const double common[] = {0.5};
  program.bind_array("common", common);
  std::vector<std::thread> threads;
  for (int number = 0; number < 4; number++)
    threads.emplace_back([&, number] {
      const hotexpr::Function f(program.with_own_arrays());
      for (std::size_t count = 0; count < 200; count++) {
        const std::vector<double> q(count, number);
        f.program().bind_array("q", q);
        assert(f() == double(count) * number + 0.5);
      }
    });
  for (auto &thread : threads) thread.join();
}

int main() {
  vectors<double>();
  vectors<float>();
  matrices();
  threads();
  const hotexpr::Function count("{ n = 0; while n < x { n += 1 }; n }", "x",
                                hotexpr::Options().max_iterations(10));
  assert(count(10) == 10 && STATUS_OF(count(11)) == HX_ERROR_LIMIT);
}
