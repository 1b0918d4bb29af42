// Solves u_t = k u_xx + source(x, t) on [0, 1], with all conditions from an input file.
// Usage: heat heat.in. It prints x and u at the end time.
#include <hotexpr.hpp>

#include <cmath>
#include <fstream>
#include <iostream>
#include <map>

/// The `name = formula` lines of an input file.
class Deck {
public:
  explicit Deck(const std::string &path) {
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot read " + path);
    for (std::string name, text; std::getline(file >> std::ws, text);) {
      name = text.substr(0, text.find_first_of(" \t="));
      formulas_[name] = text.substr(text.find('=') + 1);
    }
  }

  const std::string &operator[](const std::string &name) const {
    const auto found = formulas_.find(name);
    if (found == formulas_.end()) throw std::runtime_error("the input file lacks " + name);
    return found->second;
  }

private:
  std::map<std::string, std::string> formulas_;
};

static void solve(const Deck &deck) {
  const double cells = std::round(hotexpr::constant(deck["cells"]));
  const double k = hotexpr::constant(deck["diffusivity"]), end = hotexpr::constant(deck["end_time"]);
  if (!(cells >= 2 && cells <= 1e6 && k > 0 && end > 0))
    throw std::runtime_error("need 2 to 10^6 cells, and a positive diffusivity and end_time");
  const hotexpr::Function initial(deck["initial"], "x -> 1");
  const hotexpr::Function left(deck["left"], "t -> 1"), right(deck["right"], "t -> 1");
  hotexpr::Function source(deck["source"], "x; t -> 1");

  const auto n = static_cast<std::size_t>(cells);
  const double dx = 1 / cells, steps = std::ceil(end / (0.25 * dx * dx / k)), dt = end / steps;
  std::vector<double> x(n + 1), u(n + 1), next(n + 1), heating(n + 1);
  for (std::size_t i = 0; i <= n; i++) x[i] = static_cast<double>(i) / cells;
  initial.evaluate({x}, {u});

  for (double step = 0; step < steps; step++) {
    source.set("t", step * dt).evaluate({x}, {heating});
    for (std::size_t i = 1; i < n; i++)
      next[i] = u[i] + dt * (k * (u[i - 1] - 2 * u[i] + u[i + 1]) / (dx * dx) + heating[i]);
    next[0] = left((step + 1) * dt);
    next[n] = right((step + 1) * dt);
    u.swap(next);
  }
  for (std::size_t i = 0; i <= n; i++) std::cout << x[i] << ' ' << u[i] << '\n';
}

int main(int argc, char **argv) {
  try {
    solve(Deck(argc > 1 ? argv[1] : "heat.in"));
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
