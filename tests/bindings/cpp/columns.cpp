#include "check.hpp"

#include <numeric>
#include <thread>

template <class T> static void columns() {
  hotexpr::BasicFunction<T> f("a*x + y", "x, y; a");
  std::vector<T> x(1000), out(1000);
  std::iota(x.begin(), x.end(), T(0));
  assert(STATUS_OF(f.evaluate({x, x}, {out})) == HX_ERROR_UNDEFINED_VARIABLE);
  f.set("a", 2);

  // They race to compile the batch code.
  std::vector<std::thread> threads;
  for (std::size_t first = 0; first < 1000; first += 250)
    threads.emplace_back([&, first] { f.evaluate({{&x[first], 250}, T(1)}, {{&out[first], 250}}); });
  for (auto &thread : threads) thread.join();
  for (int i = 0; i < 1000; i++) assert(out[i] == T(2 * i + 1));

  struct Particle {
    char tag;
    T x, energy;
  };
  std::vector<Particle> particles{{'a', 1, 0}, {'b', 2, 0}, {'c', 3, 0}};
  const std::array<T, 3> y{10, 20, 30};
  f.evaluate({{particles, &Particle::x}, y}, {{particles, &Particle::energy}});
  assert(particles[2].energy == 36 && particles[2].x == 3 && particles[2].tag == 'c');

  f.evaluate({{&x.back(), x.size(), -std::ptrdiff_t(sizeof(T))}, T(0)}, {x});
  for (int i = 0; i < 1000; i++) assert(x[i] == T(2 * (999 - i)));

  assert(STATUS_OF(f.evaluate({x, y}, {out})) == HX_ERROR_WRONG_ARITY);
  assert(STATUS_OF(f.evaluate({x}, {out})) == HX_ERROR_WRONG_ARITY);
  std::vector<T> none;
  f.evaluate({none, none}, {none});
}

static void many_columns() {
  std::string sum = "0";
  const std::vector<double> ones(5, 1.0);
  std::vector<hotexpr::Column<const double>> inputs;
  for (int i = 0; i < 40; i++) {
    sum += " + x" + std::to_string(i);
    inputs.emplace_back(ones);
  }
  double out[5];
  hotexpr::Function(sum).evaluate(inputs, {out});
  assert(out[4] == 40);
}

int main() {
  columns<double>();
  columns<float>();
  many_columns();
}
