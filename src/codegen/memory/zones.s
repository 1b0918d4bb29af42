// What zones.rs needs on each CPU.

.macro hotexpr_begin name, section, flags, type
    .pushsection \section\().\name, "\flags", %\type
    .p2align 4
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro hotexpr_end name
    .cfi_endproc
    .size \name, . - \name
    .popsection
.endm

// A zone starts with the rule for a function's first instruction.
.macro hotexpr_begin_zone name
    hotexpr_begin \name, .bss, aw, nobits
    .cfi_personality 0x1b, hotexpr_stop_exception
.endm

.macro hotexpr_end_zone name, bytes
    .skip \bytes
    hotexpr_end \name
.endm

hotexpr_begin_zone hotexpr_leaf_kernel
hotexpr_end_zone hotexpr_leaf_kernel, {leaf_bytes}
