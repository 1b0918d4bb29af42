// hotexpr for C++17: formulas typed at run time, as native and SIMD machine code.
//
//   hotexpr::Function f("x*x + y", "x, y");
//   double value = f(3.0, 1.0);
//
// Every failure throws hotexpr::Error.
#pragma once

#include "hotexpr/builder.hpp"
#include "hotexpr/column.hpp"
#include "hotexpr/device.hpp"
#include "hotexpr/editors.hpp"
#include "hotexpr/error.hpp"
#include "hotexpr/export.hpp"
#include "hotexpr/function.hpp"
#include "hotexpr/host.hpp"
#include "hotexpr/inspect.hpp"
#include "hotexpr/numbers.hpp"
#include "hotexpr/options.hpp"
#include "hotexpr/program.hpp"
#include "hotexpr/shapes.hpp"
#include "hotexpr/space.hpp"
#include "hotexpr/span.hpp"
#include "hotexpr/state.hpp"
#include "hotexpr/sweep.hpp"
#include "hotexpr/symbolic.hpp"
