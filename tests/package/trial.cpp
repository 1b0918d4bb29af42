#include <hotexpr.hpp>

int main() {
  hotexpr::Function f("x*x + y", "x, y");
  return f(3.0, 1.0) == 10 ? 0 : 1;
}
