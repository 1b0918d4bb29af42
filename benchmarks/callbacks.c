/* A host function, and `f(x, y)*x + 1` in C, which calls it through a pointer as we must. */
#include <hotexpr.h>

static int32_t add(const double *arguments, size_t count, double *results, size_t result_count,
                   void *data) {
    (void)count, (void)result_count, (void)data;
    results[0] = arguments[0] + arguments[1];
    return 0;
}

static hx_host_function function = {.name = "f", .arity = 2, .callback = add};

hx_host_function *description(void) { return &function; }

void kernel(const double *inputs, const double *params, double *outputs) {
    (void)params;
    double arguments[] = {inputs[0], inputs[1]}, result;
    int32_t failed = function.callback(arguments, 2, &result, 1, function.data);
    outputs[0] = failed ? __builtin_nan("") : result * inputs[0] + 1;
}
