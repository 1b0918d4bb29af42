"""Our <muParser.h> beside the real one."""
