// A user of muParser, built against our <muParser.h> and against the real one.
//
// It checks the interface. Then it reads lines of a formula, a tab, and names with their values, and
// prints for each line the results, or the error's code, position and token.
#undef NDEBUG
namespace mu {
class Parser; // as hosts declare it, to keep muParser out of their own headers
}
#include <muParser.h>

#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <stdexcept>
#include <vector>

/// Enough calls for a formula to become native code.
static const int MANY = 600;

template <class Work> static mu::ParserError thrown(Work work) {
  try {
    work();
  } catch (const mu::Parser::exception_type &error) {
    return error;
  }
  std::abort();
}

#define CODE_OF(...) thrown([&] { __VA_ARGS__; }).GetCode()

static void variables() {
  double x = 0, y = 1, other = 100;
  mu::Parser parser;
  parser.SetExpr(_T("x*y + e + 1e1"));
  mu::varmap_type used = parser.GetUsedVar();
  assert(used.size() == 3 && !used.at("e") && !used.at("x"));
  parser.DefineVar("x", &x), parser.DefineVar("y", &y), parser.DefineVar("unused", &y);
  const mu::ParserError error = thrown([&] { parser.Eval(); });
  assert(error.GetToken() == "e" && error.GetPos() == 6 && error.GetExpr().rfind("x*y", 0) == 0);
  assert(error.GetMsg().find("position 6") != std::string::npos);
  parser.DefineConst("e", 5);
  used = parser.GetUsedVar();
  assert(used.size() == 2 && used.at("y") == &y && parser.GetVar().size() == 3);
  for (x = 0; x < MANY; x++) assert(parser.Eval() == x + 15);

  mu::Parser copy = parser, assigned;
  assigned = parser;
  copy.DefineVar("x", &other);
  assert(copy.Eval() == 115 && parser.Eval() == x + 15);
  parser.DefineConst("e", 6);
  assert(parser.Eval() == x + 16 && parser.GetConst().at("e") == 6);
  parser.DefineConst("y", 0);
  assert(parser.Eval() == 16);
  parser.SetExpr("-x");
  assert(parser.Eval() == -x && assigned.Eval() == x + 15);
  parser.RemoveVar("x"), assigned.ClearVar();
  assert(CODE_OF(parser.Eval()) == mu::ecUNASSIGNABLE_TOKEN && CODE_OF(assigned.Eval()) == mu::ecUNASSIGNABLE_TOKEN);

  assert(CODE_OF(parser.DefineVar("2x", &x)) == mu::ecINVALID_NAME);
  assert(CODE_OF(parser.DefineConst("a b", 1)) == mu::ecINVALID_NAME);
  assert(CODE_OF(parser.DefineVar("x", nullptr)) == mu::ecINVALID_VAR_PTR);
  assert(CODE_OF(parser.DefineVar("_pi", &x)) == mu::ecNAME_CONFLICT);
}

static void variables_on_demand() {
  std::deque<double> made;
  mu::Parser parser;
  parser.SetVarFactory([](const char *name, void *data) {
    auto &values = *static_cast<std::deque<double> *>(data);
    return &values.emplace_back(name[0] - 'a' + 1);
  }, &made);
  parser.SetExpr("a + b + c + d + e + f + g + h + i + j*a");
  for (int turn = 0; turn < MANY; turn++) assert(parser.Eval() == 55);
  assert(made.size() == 10 && *parser.GetVar().at("j") == 10);
  parser.SetExpr("z*y + z + k");
  assert(parser.Eval() == 26 * 26 + 11 && made[10] == 26 && made[11] == 25 && made[12] == 11);
  parser.SetExpr("w + v");
  assert(parser.GetUsedVar().at("w") == &made[13]);
}

static void lists_and_bulk() {
  for (const int count : {1, 7, 2 * MANY}) {
    std::vector<double> x(count), y(count, 2), results(count);
    for (int at = 0; at < count; at++) x[at] = at;
    mu::Parser parser;
    parser.DefineVar("x", x.data()), parser.DefineVar("y", y.data());
    parser.SetExpr("x + 1, y, x*y + 3");
    parser.Eval(results.data(), count);
    for (int at = 0; at < count; at++) assert(results[at] == 2 * at + 3);
    int found = 0;
    const double *values = parser.Eval(found);
    assert(found == 3 && parser.GetNumResults() == 3 && values[0] == 1 && values[1] == 2 && values[2] == 3);
    assert(parser.Eval() == 3);
    parser.SetExpr("7");
    parser.Eval(results.data(), count);
    assert(results == std::vector<double>(count, 7));
    parser.SetExpr("x + y");
    parser.Eval(x.data(), count);
    assert(x.back() == count + 1);
  }
}

static int ticks = 0;
static double tick() { return ++ticks; }
static double choose(double condition, double yes, double no) { return std::lround(condition) ? yes : no; }
static double both_bits(double a, double b) { return static_cast<int>(a) & static_cast<int>(b); }
static double either_bits(double a, double b) { return static_cast<int>(a) | static_cast<int>(b); }
static double last(const double *values, int count) { return values[count - 1]; }
static double scaled(void *factor, double x) { return *static_cast<double *>(factor) * x; }
static double positive(double x) {
  if (x < 0) throw mu::ParserError("it is negative");
  if (x == 0) throw std::domain_error("it is zero");
  return x;
}

static void functions() {
  double x = 1, factor = 3;
  mu::Parser parser;
  parser.DefineVar("x", &x);
  parser.DefineFun("tick", tick, true), parser.DefineFun("if", choose, true), parser.DefineFun("max", last);
  parser.DefineFun("positive", positive), parser.DefineFun("Sin", tick);
  parser.DefineFunUserData("scaled", scaled, &factor);
  parser.DefineOprt("|", either_bits, 1), parser.DefineOprt("&", both_bits, 2);
  const std::pair<const char *, double> cases[] = {
      {"tick() - tick()", -1}, {"if(0.3*x, 1, 2)", 2}, {"max(9, x, 4)", 4}, {"scaled(x + 1)", 6},
      {"8*x | 6 & 3", 10},     {"x < 2 & x > 0", 1},   {"2 & x && x", 0},   {"sin(x - 1)", 0},
  };
  for (const auto &[text, value] : cases) {
    parser.SetExpr(text);
    for (int turn = 0; turn < MANY; turn++) assert(parser.Eval() == value);
  }
  parser.SetExpr("positive(x)");
  for (int turn = 0; turn < MANY; turn++) {
    x = -1;
    assert(thrown([&] { parser.Eval(); }).GetMsg() == "it is negative");
    x = 2;
    assert(parser.Eval() == 2);
  }
  try {
    x = 0, parser.Eval(), std::abort();
  } catch (const std::domain_error &) {
  }
  std::vector<double> xs(2 * MANY, 2), results(xs.size());
  parser.DefineVar("x", xs.data());
  parser.SetExpr("x > 0 ? scaled(x) + max(x, 1) : positive(x)");
  parser.Eval(results.data(), 2 * MANY);
  assert(results == std::vector<double>(xs.size(), 7));
#ifdef HOTEXPR_TWIN // in muParser's bulk mode, an exception ends the program
  xs[MANY] = -1;
  assert(thrown([&] { parser.Eval(results.data(), 2 * MANY); }).GetMsg() == "it is negative");
#endif
  parser.SetExpr("positive(x)");
  assert(parser.Eval() == 2);
  parser.DefineFun("positive", +[](double) { return 5.0; });
  assert(parser.Eval() == 5);
  parser.SetExpr("if(1, 2)");
  assert(CODE_OF(parser.Eval()) == mu::ecTOO_FEW_PARAMS);

#ifdef HOTEXPR_TWIN // what only muParser itself can do
  assert(CODE_OF(parser.DefineOprt("%", both_bits, 6)) == mu::ecINVALID_BINOP_IDENT);
  assert(CODE_OF(parser.DefineOprt("&", both_bits, 3)) == mu::ecOPT_PRI);
  assert(CODE_OF(parser.SetExpr("Sin() + sin(x)"), parser.Eval()) == mu::ecNAME_CONFLICT);
  assert(CODE_OF(parser.SetExpr("x = 3"), parser.Eval()) == mu::ecUNEXPECTED_OPERATOR);
#endif
}

static double store(void *place, double value) { return *static_cast<double *>(place) = value; }

static void functions_that_change_variables() {
  double x = 0, kept = 0;
  mu::Parser parser;
  parser.DefineVar("x", &x), parser.DefineVar("kept", &kept);
  parser.DefineFunUserData("keep", store, &kept, false);
  parser.SetExpr("-kept + keep((x) + 0*kept) + 0*x");
  for (x = 1; x < MANY; x++) assert(parser.Eval() == 1);
  for (const char *text : {"keep(x) + kept", "keep(keep(x) + 0*kept) + x"}) {
    parser.SetExpr(text);
    for (x = 1; x < MANY; x++) {
#ifdef HOTEXPR_TWIN // it would see the old value
      assert(thrown([&] { parser.Eval(); }).GetToken() == "kept");
#endif
      assert(parser.Eval() == 2 * x);
    }
  }
#ifdef HOTEXPR_TWIN // in bulk too, but not for a result that lands in a variable
  std::vector<double> xs(MANY, 1), all_kept(MANY);
  parser.DefineVar("x", xs.data()), parser.DefineVar("kept", all_kept.data());
  parser.DefineFunUserData("keep", store, &all_kept.back(), false);
  parser.SetExpr("keep(x) + kept");
  assert(thrown([&] { parser.Eval(xs.data(), MANY); }).GetToken() == "kept");
  parser.Eval(all_kept.data(), MANY);
  assert(all_kept.front() == 1 && all_kept.back() == 2);
#endif
}

static void print_results(const std::string &line) {
  std::istringstream words(line.substr(line.find('\t')));
  std::map<std::string, double> values;
  for (std::string name, value; words >> name >> value;) values[name] = std::strtod(value.c_str(), nullptr);
  try {
    mu::Parser parser;
    // Its optimiser regroups sums, and cuts the constant operands of && and || to whole numbers.
    parser.EnableOptimizer(false);
    parser.DefineFun("if", choose), parser.DefineFun("pow", +[](double x, double y) { return std::pow(x, y); });
    parser.DefineOprt("|", either_bits, 1), parser.DefineOprt("&", both_bits, 2);
    for (auto &[name, value] : values) parser.DefineVar(name, &value);
    parser.SetExpr(line.substr(0, line.find('\t')));
    int count = 0;
    const double *results = parser.Eval(count);
    for (int at = 0; at < count; at++) std::printf("%.17g ", results[at]);
    const double first = results[count - 1];
    for (int turn = 0; turn < MANY; turn++) assert(parser.Eval() == first || std::isnan(first));
    std::puts("");
  } catch (const mu::ParserError &error) {
    std::printf("error %d %d %s\n", error.GetCode(), error.GetPos(), error.GetToken().c_str());
  }
}

int main() {
  variables();
  variables_on_demand();
  lists_and_bulk();
  functions();
  functions_that_change_variables();
  for (std::string line; std::getline(std::cin, line);) print_results(line);
}
