// Reads lines of a formula, a tab, and names with their values, and prints what fparser makes of each.
#include <fparser.hh>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <sstream>

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line.substr(line.find('\t')));
    std::string names;
    std::vector<double> values;
    for (std::string name, value; words >> name >> value;) {
      names += (names.empty() ? "" : ",") + name;
      values.push_back(std::strtod(value.c_str(), nullptr));
    }
    FunctionParser parser;
    const bool is_parsed = parser.Parse(line.substr(0, line.find('\t')), names) < 0;
    const double value = is_parsed ? parser.Eval(values.data()) : 0;
    if (is_parsed && !parser.EvalError()) std::printf("%.17g\n", value);
    else std::puts("error");
  }
}
