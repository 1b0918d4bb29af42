// Times a user of muParser. It is built once against each <muParser.h>.
#include <muParser.h>
#ifdef OURS
#include <hotexpr.hpp>
#include <hotexpr/evaluator.hpp>
#endif

#include <cmath>
#include <ctime>
#include <vector>

struct Job {
  const char *text;
  /// The variables, and then the constants.
  const char *const *names;
  size_t variable_count, constant_count, point_count;
  /// One for each variable, end to end.
  double *columns;
  const double *constants;
  double *results;
};

enum Task { POINT, BULK, REBOUND, NEW_TEXT, NEW_PARSER, EVALUATOR };

static double choose(double condition, double yes, double no) { return std::fabs(condition) >= 0.5 ? yes : no; }
static double both(double a, double b) { return std::fabs(a) >= 0.5 && std::fabs(b) >= 0.5; }
static double either(double a, double b) { return std::fabs(a) >= 0.5 || std::fabs(b) >= 0.5; }

static void set_up(mu::Parser &parser, const Job &job) {
  parser.DefineFun("if", choose);
  parser.DefineOprt("|", either, 1), parser.DefineOprt("&", both, 2);
  for (size_t at = 0; at < job.variable_count; at++) parser.DefineVar(job.names[at], job.columns + at * job.point_count);
  for (size_t at = 0; at < job.constant_count; at++) parser.DefineConst(job.names[job.variable_count + at], job.constants[at]);
  parser.SetExpr(job.text);
}

static double nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e9 * now.tv_sec + now.tv_nsec;
}

/// The time of one turn, after a first round that is not timed.
template <class Turn> static double time_of(size_t count, Turn turn) {
  for (size_t at = 0; at < count; at++) turn(at);
  const double start = nanoseconds();
  for (size_t at = 0; at < count; at++) turn(at);
  return (nanoseconds() - start) / count;
}

#ifdef OURS
/// The header's evaluator, on the text in our own language, which has `if`, `&` and `|`.
static double time_evaluator(const Job &job) {
  hotexpr::Options options;
  std::string signature;
  for (size_t at = 0; at < job.variable_count; at++) (signature += at ? ", " : "") += job.names[at];
  for (size_t at = 0; at < job.constant_count; at++) options.constant(job.names[job.variable_count + at], job.constants[at]);
  const hotexpr::Flat<double> flat(hotexpr::Program(job.text, signature, options));
  const auto evaluator = flat.evaluator<512>();
  std::vector<double> point(job.variable_count);
  return time_of(job.point_count, [&](size_t row) {
    for (size_t at = 0; at < point.size(); at++) point[at] = job.columns[at * job.point_count + row];
    evaluator.call(point.data(), static_cast<unsigned>(point.size()), job.results + row, 1);
  });
}
#endif

static double time_task(const Job &job, Task task) {
  mu::Parser parser;
  set_up(parser, job);
  const size_t count = job.point_count;
  const std::string texts[] = {job.text, job.text + std::string(" ")};
  std::vector<double> point(job.variable_count);
  switch (task) {
  case EVALUATOR:
#ifdef OURS
    return time_evaluator(job);
#endif
  case POINT:
    for (size_t at = 0; at < point.size(); at++) parser.DefineVar(job.names[at], &point[at]);
    return time_of(count, [&](size_t row) {
      for (size_t at = 0; at < point.size(); at++) point[at] = job.columns[at * count + row];
      job.results[row] = parser.Eval();
    });
  case BULK:
    return time_of(4, [&](size_t) { parser.Eval(job.results, static_cast<int>(count)); }) / count;
  case REBOUND:
    return time_of(20, [&](size_t row) {
      parser.DefineVar(job.names[0], job.columns + row);
      job.results[row] = parser.Eval();
    });
  case NEW_TEXT:
    return time_of(20, [&](size_t row) { parser.SetExpr(texts[row % 2]), job.results[row] = parser.Eval(); });
  default:
    return time_of(20, [&](size_t row) {
      mu::Parser fresh;
      set_up(fresh, job);
      job.results[row] = fresh.Eval();
    });
  }
}

/// 0 if the formula is refused.
extern "C" __attribute__((visibility("default"))) double time_job(const Job *job, Task task) {
  try {
    return time_task(*job, task);
  } catch (const mu::ParserError &) {
    return 0;
  }
}
