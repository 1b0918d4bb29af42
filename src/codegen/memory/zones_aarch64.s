// The rule for functions with a frame record follows x29. Here libgcc cannot tell a rule where it is in
// the function, so that must hold before the record is in place too, and wherever in the frame it lies.
// It does if the caller has a record and needs no sp to be unwound, as hotexpr_enter_kernel.

hotexpr_begin_zone hotexpr_kernel
    .cfi_def_cfa x29, 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    .irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, d8, d9, d10, d11, d12, d13, d14, d15
        .cfi_undefined \register
    .endr
hotexpr_end_zone hotexpr_kernel, {linked_bytes}

// Calls x16. No kernel has an argument on the stack.
hotexpr_begin hotexpr_enter_kernel, .text, ax, progbits
    hint 34                                                     // bti c
    stp x29, x30, [sp, -16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov x29, sp
    .cfi_def_cfa_register x29
    blr x16
    ldp x29, x30, [sp], 16
    .cfi_def_cfa sp, 0
    .cfi_restore x29
    .cfi_restore x30
    ret
hotexpr_end hotexpr_enter_kernel

// A personality routine. It fails the search for a handler, and lets the exit of a thread go on.
hotexpr_begin hotexpr_stop_exception, .text, ax, progbits
    hint 34                                                     // bti c
    mov w0, 8                                                   // _URC_CONTINUE_UNWIND
    mov w2, 3                                                   // _URC_FATAL_PHASE1_ERROR
    tst w1, 1                                                   // _UA_SEARCH_PHASE
    csel w0, w2, w0, ne
    ret
hotexpr_end hotexpr_stop_exception
