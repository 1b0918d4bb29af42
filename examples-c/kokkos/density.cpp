// A user's formula inside a Kokkos kernel: `density "exp(-(x^2 + y^2)/w^2)"` prints its integral.
#include <Kokkos_Core.hpp>
#include <hotexpr.hpp>
#include <hotexpr/evaluator.hpp>

#include <cstdio>

double integrate(const hotexpr::Flat<double> &flat) {
  // Kokkos aligns a view's memory.
  using HostBytes = Kokkos::View<const char *, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  const Kokkos::View<char *> bytes("formula", flat.size());
  Kokkos::deep_copy(bytes, HostBytes(static_cast<const char *>(flat.data()), flat.size()));
  const auto density = flat.evaluator(bytes.data());

  constexpr int cells = 400;
  constexpr double step = 8.0 / cells;
  double mass = 0;
  Kokkos::parallel_reduce(
      cells * cells,
      KOKKOS_LAMBDA(int at, double &sum) {
        sum += density((at % cells + 0.5) * step - 4, (at / cells + 0.5) * step - 4);
      },
      mass);
  return mass * step * step;
}

int main(int count, char **arguments) {
  const Kokkos::ScopeGuard kokkos(count, arguments);
  try {
    const hotexpr::Program program(count > 1 ? arguments[1] : "exp(-(x^2 + y^2)/w^2)", "x, y; w");
    std::printf("%.9f\n", integrate(hotexpr::Flat<double>(program, {0.5})));
  } catch (const hotexpr::Error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
