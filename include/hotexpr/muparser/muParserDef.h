// The types and constants of muParser's interface.
#pragma once

#include <iostream>
#include <map>
#include <sstream>
#include <string>

#ifndef _T
#define _T(text) text
#endif

namespace mu {

using value_type = double;
using char_type = char;
using string_type = std::string;
using stringstream_type = std::stringstream;
using varmap_type = std::map<string_type, value_type *>;
using valmap_type = std::map<string_type, value_type>;

using fun_type0 = double (*)();
using fun_type1 = double (*)(double);
using fun_type2 = double (*)(double, double);
using fun_type3 = double (*)(double, double, double);
using fun_type4 = double (*)(double, double, double, double);
using fun_type5 = double (*)(double, double, double, double, double);
/// Takes the arguments and their count.
using multfun_type = double (*)(const double *, int);
/// Takes the name of an undefined variable and the host's data, and says where its value lies.
using facfun_type = double *(*)(const char *, void *);

inline std::ostream &console() { return std::cout; }
inline std::istream &console_in() { return std::cin; }

enum EOprtAssociativity { oaLEFT, oaRIGHT, oaNONE };
enum EOprtPrecedence { prLOR = 1, prLAND = 2 };

/// The numbers are muParser's, for hosts that store or print them.
enum EErrorCodes {
  ecUNDEFINED = -1,
  ecUNEXPECTED_OPERATOR = 0,
  ecUNASSIGNABLE_TOKEN = 1,
  ecUNEXPECTED_EOF = 2,
  ecUNEXPECTED_ARG_SEP = 3,
  ecUNEXPECTED_VAL = 5,
  ecUNEXPECTED_VAR = 6,
  ecUNEXPECTED_PARENS = 7,
  ecMISSING_PARENS = 11,
  ecUNEXPECTED_FUN = 12,
  ecTOO_MANY_PARAMS = 14,
  ecTOO_FEW_PARAMS = 15,
  ecINVALID_NAME = 18,
  ecINVALID_BINOP_IDENT = 19,
  ecINVALID_FUN_PTR = 23,
  ecINVALID_VAR_PTR = 24,
  ecEMPTY_EXPRESSION = 25,
  ecNAME_CONFLICT = 26,
  ecOPT_PRI = 27,
  ecGENERIC = 30,
  ecUNEXPECTED_CONDITIONAL = 32,
  ecMISSING_ELSE_CLAUSE = 33,
  ecMISPLACED_COLON = 34,
  ecEXPRESSION_TOO_LONG = 37,
};

} // namespace mu
