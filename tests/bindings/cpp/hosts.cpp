// Lambdas as host functions, and what they throw.
#include <atomic>
#include <thread>

#include "check.hpp"

using hotexpr::HostFunction;
using hotexpr::Span;

int main() {
  auto calls = std::make_shared<int>(0);
  {
    hotexpr::Options options;
    options.function({"next", [calls] { return ++*calls; }});
    options.function(HostFunction("root", [](double x) {
                       if (x < 0) throw std::range_error("negative");
                       return std::sqrt(x);
                     }).pure().aliases("wurzel").derivative([](Span<const double> x, Span<double> d) {
      *d.data() = 0.5 / std::sqrt(*x.data());
    }));
    options.function(HostFunction("ends", 1, SIZE_MAX, 2, [](Span<const double> x, Span<double> y) {
                       y.data()[0] = *x.begin(), y.data()[1] = x.end()[-1];
                     }).array_form([](std::size_t n, Span<const double *const> x, Span<double *const> y) {
      for (std::size_t i = 0; i < n; i++) y.data()[0][i] = x.data()[0][i], y.data()[1][i] = -1;
    }));
    assert((options.function_names() == std::vector<std::string>{"next", "root", "ends"}));
    assert(options.has_function("WURZEL") && !options.has_function("nope"));
    assert(STATUS_OF(options.function({"Next", [] { return 0.0; }})) == HX_ERROR_INVALID_ARGUMENT);

    assert(hotexpr::Function("10*next() + next()", "", options)() == 12);
    assert(hotexpr::Function("diff(wurzel(x), x)", "x", options)(4) == 0.25);
    hotexpr::FunctionF32 ends("sum(ends(x, 0, 5))", "x", options);
    std::vector<float> x{1, 2}, y(2);
    ends.evaluate({x}, {y});
    assert(ends(1) == 6 && y[1] == 1);

    hotexpr::Function root("root(x) > 1", "x", options);
    try {
      root(-1);
      std::abort();
    } catch (const std::range_error &error) {
      assert(mentions(error.what(), "negative"));
    }
    assert(root(4) == 1);

    // What a raw kernel could not throw is no later call's error.
    const auto raw = root.callback();
    assert(std::isnan(raw.function(-1, raw.data)));
    assert(STATUS_OF(hotexpr::Function("require(x > 0, x, 'low')")(0)) == HX_ERROR_DOMAIN);

    // A host function's own failed calls, at later points, leave its exception alone.
    options.function({"guarded", [&](double x) {
                        if (x == 0) throw std::overflow_error("outer");
                        try {
                          return root(x);
                        } catch (const std::range_error &) {
                          return 0.0;
                        }
                      }});
    std::vector<double> signs{-1, 0, -1};
    try {
      hotexpr::Function("guarded(x)", "x", options).evaluate({signs}, {signs});
      std::abort();
    } catch (const std::overflow_error &error) {
      assert(mentions(error.what(), "outer") && signs[0] == 0 && signs[2] == 0);
    }

    const auto caller = std::this_thread::get_id();
    std::atomic<int> far_calls{0};
    bool has_failed_beside = false;
    const auto elsewhere = [&](double x) {
      if (std::this_thread::get_id() != caller) {
        if (++far_calls == 1) throw std::range_error("far");
      } else if (!has_failed_beside) {
        // Once a helper has thrown, another thread's call fails, and must not take that exception.
        while (far_calls < 2) std::this_thread::yield();
        std::thread([&] {
          try {
            root(-1);
          } catch (const std::range_error &error) {
            has_failed_beside = mentions(error.what(), "negative");
          }
        }).join();
        assert(has_failed_beside);
      }
      return x;
    };
    options.threads(2).function(HostFunction("elsewhere", elsewhere).pure());
    std::vector<double> many(1 << 19);
    try {
      hotexpr::Function("sin(elsewhere(x))", "x", options).evaluate({many}, {many});
      std::abort();
    } catch (const std::range_error &error) {
      assert(mentions(error.what(), "far"));
    }
  }
  assert(calls.use_count() == 1);

  hotexpr::Function checked("require(x > 0, x, \"x must be positive\")");
  assert(checked(2) == 2 && mentions(thrown([&] { checked(0); }).message(), "must be positive"));
  const auto callback = checked.callback();
  assert(std::isnan(callback.function(-1, callback.data)));
}
