"""The C API. Generated from hotexpr.h by `./dev generate`: do not edit."""
# fmt: off
# ruff: noqa: E501

import ctypes as ct

from ._library import declare

HX_OK = 0
HX_ERROR_UNDEFINED_VARIABLE = 1
HX_ERROR_TYPE_MISMATCH = 2
HX_ERROR_DIVISION_BY_ZERO = 3
HX_ERROR_FUNCTION_NOT_FOUND = 4
HX_ERROR_WRONG_ARITY = 5
HX_ERROR_JIT_COMPILATION = 6
HX_ERROR_UNSUPPORTED_OPERATION = 7
HX_ERROR_SYNTAX = 8
HX_ERROR_DOMAIN = 9
HX_ERROR_LIMIT = 10
HX_ERROR_INVALID_ARGUMENT = 11
HX_ERROR_INTERNAL = 12
HX_CSR = 0
HX_CSC = 1
HX_UNIFORM = 0
HX_HALTON = 1
HX_SOBOL = 2
HX_LATIN_HYPERCUBE = 3
HX_FORWARD = 0
HX_REVERSE = 1
HX_DIAGONAL = 2
HX_SHUFFLED = 3

class hx_array(ct.Structure):
    pass


class hx_text_span(ct.Structure):
    pass


class hx_name_use(ct.Structure):
    pass


class hx_catalog_entry(ct.Structure):
    pass


class hx_interval(ct.Structure):
    pass


class hx_host_function(ct.Structure):
    pass


class hx_summary(ct.Structure):
    pass


class hx_double_double(ct.Structure):
    pass


class hx_dual(ct.Structure):
    pass


class hx_hyper_dual(ct.Structure):
    pass


class hx_device_array(ct.Structure):
    pass


class hx_instruction(ct.Structure):
    pass


class hx_operation_count(ct.Structure):
    pass


class hx_interval_f32(ct.Structure):
    pass

hx_context_kernel = ct.CFUNCTYPE(None, ct.POINTER(ct.c_double), ct.c_void_p, ct.POINTER(ct.c_double))
hx_direct_kernel = ct.CFUNCTYPE(None)
hx_kernel = ct.CFUNCTYPE(None, ct.POINTER(ct.c_double), ct.POINTER(ct.c_double), ct.POINTER(ct.c_double))
hx_callback = ct.CFUNCTYPE(ct.c_int32, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_void_p)
hx_array_callback = ct.CFUNCTYPE(ct.c_int32, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.c_void_p)
hx_interval_callback = ct.CFUNCTYPE(ct.c_int32, ct.POINTER(hx_interval), ct.c_size_t, ct.POINTER(hx_interval), ct.c_size_t, ct.c_void_p)
hx_destructor = ct.CFUNCTYPE(None, ct.c_void_p)
hx_source = ct.CFUNCTYPE(ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_void_p)
hx_sink = ct.CFUNCTYPE(ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_void_p)
hx_context_kernel_f32 = ct.CFUNCTYPE(None, ct.POINTER(ct.c_float), ct.c_void_p, ct.POINTER(ct.c_float))
hx_kernel_f32 = ct.CFUNCTYPE(None, ct.POINTER(ct.c_float), ct.POINTER(ct.c_float), ct.POINTER(ct.c_float))
hx_source_f32 = ct.CFUNCTYPE(ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.c_void_p)
hx_sink_f32 = ct.CFUNCTYPE(ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.c_void_p)
hx_array._fields_ = [("data", ct.c_void_p), ("rank", ct.c_size_t), ("shape", ct.POINTER(ct.c_size_t)), ("strides", ct.POINTER(ct.c_ssize_t))]
hx_text_span._fields_ = [("kind", ct.c_char_p), ("line", ct.c_size_t), ("column", ct.c_size_t), ("offset", ct.c_size_t), ("length", ct.c_size_t)]
hx_name_use._fields_ = [("name", ct.c_char_p), ("span", hx_text_span), ("shape", ct.POINTER(ct.c_size_t)), ("rank", ct.c_size_t)]
hx_catalog_entry._fields_ = [("name", ct.c_char_p), ("arguments", ct.c_char_p), ("help", ct.c_char_p)]
hx_interval._fields_ = [("lo", ct.c_double), ("hi", ct.c_double)]
hx_host_function._fields_ = [("name", ct.c_char_p), ("aliases", ct.c_char_p), ("arity", ct.c_size_t), ("max_arity", ct.c_size_t), ("result_count", ct.c_size_t), ("is_pure", ct.c_bool), ("callback", hx_callback), ("array_callback", hx_array_callback), ("derivative", hx_callback), ("data", ct.c_void_p), ("destructor", hx_destructor), ("interval_callback", hx_interval_callback), ("complex_callback", hx_callback)]
hx_summary._fields_ = [("sum", ct.c_double), ("min", ct.c_double), ("max", ct.c_double), ("min_index", ct.c_size_t), ("max_index", ct.c_size_t), ("count", ct.c_size_t)]
hx_double_double._fields_ = [("hi", ct.c_double), ("lo", ct.c_double)]
hx_dual._fields_ = [("value", ct.c_double), ("d1", ct.c_double)]
hx_hyper_dual._fields_ = [("value", ct.c_double), ("d1", ct.c_double), ("d2", ct.c_double), ("d12", ct.c_double)]
hx_device_array._fields_ = [("memory", ct.c_void_p), ("offset", ct.c_size_t), ("rank", ct.c_size_t), ("shape", ct.POINTER(ct.c_size_t)), ("strides", ct.POINTER(ct.c_ssize_t))]
hx_instruction._fields_ = [("op", ct.c_char_p), ("name", ct.c_char_p), ("operands", ct.POINTER(ct.c_size_t)), ("operand_count", ct.c_size_t), ("index", ct.c_size_t), ("value", ct.c_double)]
hx_operation_count._fields_ = [("op", ct.c_char_p), ("count", ct.c_size_t)]
hx_interval_f32._fields_ = [("lo", ct.c_float), ("hi", ct.c_float)]

hx_compile = declare("hx_compile", ct.c_int32, ct.c_char_p, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_clone = declare("hx_program_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_constant = declare("hx_constant", ct.c_int32, ct.c_char_p, ct.POINTER(ct.c_double), ct.POINTER(ct.c_void_p))
hx_program_input_count = declare("hx_program_input_count", ct.c_size_t, ct.c_void_p)
hx_program_input_name = declare("hx_program_input_name", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_program_param_count = declare("hx_program_param_count", ct.c_size_t, ct.c_void_p)
hx_program_param_name = declare("hx_program_param_name", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_program_param_default = declare("hx_program_param_default", ct.c_bool, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_double))
hx_program_output_count = declare("hx_program_output_count", ct.c_size_t, ct.c_void_p)
hx_program_output_name = declare("hx_program_output_name", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_eval = declare("hx_eval", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_scratch_count = declare("hx_eval_scratch_count", ct.c_size_t, ct.c_void_p)
hx_eval_with_scratch = declare("hx_eval_with_scratch", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_can_fail = declare("hx_program_can_fail", ct.c_bool, ct.c_void_p)
hx_program_free = declare("hx_program_free", None, ct.c_void_p)
hx_error_status = declare("hx_error_status", ct.c_int32, ct.c_void_p)
hx_error_message = declare("hx_error_message", ct.c_char_p, ct.c_void_p)
hx_error_report = declare("hx_error_report", ct.c_char_p, ct.c_void_p)
hx_error_line = declare("hx_error_line", ct.c_size_t, ct.c_void_p)
hx_error_column = declare("hx_error_column", ct.c_size_t, ct.c_void_p)
hx_error_offset = declare("hx_error_offset", ct.c_size_t, ct.c_void_p)
hx_error_length = declare("hx_error_length", ct.c_size_t, ct.c_void_p)
hx_error_point = declare("hx_error_point", ct.c_size_t, ct.c_void_p)
hx_error_free = declare("hx_error_free", None, ct.c_void_p)
hx_prepared_new = declare("hx_prepared_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_new_unbound = declare("hx_prepared_new_unbound", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_is_bound = declare("hx_prepared_is_bound", ct.c_bool, ct.c_void_p)
hx_prepared_clone = declare("hx_prepared_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_params = declare("hx_prepared_params", ct.POINTER(ct.c_double), ct.c_void_p)
hx_prepared_set_params = declare("hx_prepared_set_params", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_set_param = declare("hx_prepared_set_param", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_double, ct.POINTER(ct.c_void_p))
hx_prepared_kernel = declare("hx_prepared_kernel", hx_context_kernel, ct.c_void_p)
hx_prepared_direct_kernel = declare("hx_prepared_direct_kernel", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_direct_kernel), ct.POINTER(ct.c_void_p))
hx_prepared_context = declare("hx_prepared_context", ct.c_void_p, ct.c_void_p)
hx_prepared_is_native = declare("hx_prepared_is_native", ct.c_bool, ct.c_void_p)
hx_prepared_call = declare("hx_prepared_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_value = declare("hx_prepared_value", ct.c_double, ct.c_int, ct.POINTER(ct.c_double), ct.c_void_p)
hx_prepared_free = declare("hx_prepared_free", None, ct.c_void_p)
hx_jit_new = declare("hx_jit_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_jit_kernel = declare("hx_jit_kernel", hx_kernel, ct.c_void_p)
hx_jit_direct_kernel = declare("hx_jit_direct_kernel", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_direct_kernel), ct.POINTER(ct.c_void_p))
hx_jit_call = declare("hx_jit_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_jit_free = declare("hx_jit_free", None, ct.c_void_p)
hx_batch_new = declare("hx_batch_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_batch_eval = declare("hx_batch_eval", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_eval_strided = declare("hx_batch_eval_strided", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.POINTER(ct.c_ssize_t), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.POINTER(ct.c_ssize_t), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_engine = declare("hx_batch_engine", ct.c_char_p, ct.c_void_p)
hx_batch_free = declare("hx_batch_free", None, ct.c_void_p)
hx_batch_eval_arrays = declare("hx_batch_eval_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_eval_arrays = declare("hx_prepared_eval_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_array_count = declare("hx_program_array_count", ct.c_size_t, ct.c_void_p)
hx_program_array_name = declare("hx_program_array_name", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_program_array_rank = declare("hx_program_array_rank", ct.c_size_t, ct.c_void_p, ct.c_size_t)
hx_program_array_length = declare("hx_program_array_length", ct.c_size_t, ct.c_void_p, ct.c_size_t, ct.c_size_t)
hx_program_bind_array = declare("hx_program_bind_array", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_with_own_arrays = declare("hx_program_with_own_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_eval_checked = declare("hx_eval_checked", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_checked_batch = declare("hx_eval_checked_batch", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_options_new = declare("hx_options_new", ct.c_void_p)
hx_options_clone = declare("hx_options_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_options_set_dialect = declare("hx_options_set_dialect", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_options_set_fast_math = declare("hx_options_set_fast_math", None, ct.c_void_p, ct.c_bool)
hx_options_set_max_isa = declare("hx_options_set_max_isa", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_options_set_device = declare("hx_options_set_device", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_options_set_max_text_bytes = declare("hx_options_set_max_text_bytes", None, ct.c_void_p, ct.c_size_t)
hx_options_set_max_operations = declare("hx_options_set_max_operations", None, ct.c_void_p, ct.c_size_t)
hx_options_set_max_iterations = declare("hx_options_set_max_iterations", None, ct.c_void_p, ct.c_uint64)
hx_options_set_threads = declare("hx_options_set_threads", None, ct.c_void_p, ct.c_size_t)
hx_options_free = declare("hx_options_free", None, ct.c_void_p)
hx_options_set_constant = declare("hx_options_set_constant", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_double, ct.POINTER(ct.c_void_p))
hx_options_add_module = declare("hx_options_add_module", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_options_set_table = declare("hx_options_set_table", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_size_t), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_char_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_outline_new = declare("hx_outline_new", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_outline_variable = declare("hx_outline_variable", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_outline_constant = declare("hx_outline_constant", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_outline_function = declare("hx_outline_function", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_outline_unknown_function = declare("hx_outline_unknown_function", ct.c_char_p, ct.c_void_p, ct.c_size_t)
hx_outline_uses = declare("hx_outline_uses", ct.POINTER(hx_name_use), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_outline_free = declare("hx_outline_free", None, ct.c_void_p)
hx_token_list_new = declare("hx_token_list_new", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_token_list_spans = declare("hx_token_list_spans", ct.POINTER(hx_text_span), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_token_list_free = declare("hx_token_list_free", None, ct.c_void_p)
hx_catalog_new = declare("hx_catalog_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_catalog_entries = declare("hx_catalog_entries", ct.POINTER(hx_catalog_entry), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_catalog_free = declare("hx_catalog_free", None, ct.c_void_p)
hx_options_add_function = declare("hx_options_add_function", ct.c_int32, ct.c_void_p, ct.POINTER(hx_host_function), ct.POINTER(ct.c_void_p))
hx_calling_thread = declare("hx_calling_thread", ct.c_size_t)
hx_options_function_count = declare("hx_options_function_count", ct.c_size_t, ct.c_void_p)
hx_options_find_function = declare("hx_options_find_function", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p))
hx_options_function = declare("hx_options_function", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_host_function), ct.POINTER(ct.c_void_p))
hx_program_jacobian = declare("hx_program_jacobian", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_value_and_gradient = declare("hx_program_value_and_gradient", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_hessian = declare("hx_program_hessian", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_jvp = declare("hx_program_jvp", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_vjp = declare("hx_program_vjp", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_sparse_jacobian = declare("hx_program_sparse_jacobian", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_int32, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_sparse_hessian = declare("hx_program_sparse_hessian", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_int32, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_dependencies = declare("hx_program_dependencies", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_int32, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_pattern_row_count = declare("hx_pattern_row_count", ct.c_size_t, ct.c_void_p)
hx_pattern_column_count = declare("hx_pattern_column_count", ct.c_size_t, ct.c_void_p)
hx_pattern_entry_count = declare("hx_pattern_entry_count", ct.c_size_t, ct.c_void_p)
hx_pattern_starts = declare("hx_pattern_starts", ct.POINTER(ct.c_size_t), ct.c_void_p)
hx_pattern_indices = declare("hx_pattern_indices", ct.POINTER(ct.c_size_t), ct.c_void_p)
hx_pattern_free = declare("hx_pattern_free", None, ct.c_void_p)
hx_program_substitute = declare("hx_program_substitute", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_bind = declare("hx_program_bind", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_select = declare("hx_program_select", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_select_indices = declare("hx_program_select_indices", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_scatter = declare("hx_program_scatter", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_merge = declare("hx_program_merge", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_scatter_new = declare("hx_scatter_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.c_size_t, ct.c_size_t, ct.c_bool, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_scatter_call = declare("hx_scatter_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_scatter_clone = declare("hx_scatter_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_scatter_free = declare("hx_scatter_free", None, ct.c_void_p)
hx_compile_each = declare("hx_compile_each", ct.c_int32, ct.POINTER(ct.c_char_p), ct.c_size_t, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_builder_new = declare("hx_builder_new", ct.c_int32, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_builder_number = declare("hx_builder_number", ct.c_int32, ct.c_void_p, ct.c_double, ct.POINTER(ct.c_uint64), ct.POINTER(ct.c_void_p))
hx_builder_variable = declare("hx_builder_variable", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_uint64), ct.POINTER(ct.c_void_p))
hx_builder_parse = declare("hx_builder_parse", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_uint64), ct.POINTER(ct.c_void_p))
hx_builder_apply = declare("hx_builder_apply", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_uint64), ct.c_size_t, ct.POINTER(ct.c_uint64), ct.POINTER(ct.c_void_p))
hx_builder_program = declare("hx_builder_program", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_uint64), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_builder_clone = declare("hx_builder_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_builder_free = declare("hx_builder_free", None, ct.c_void_p)
hx_state_new = declare("hx_state_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_state_clone = declare("hx_state_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_state_set = declare("hx_state_set", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_double, ct.POINTER(ct.c_void_p))
hx_state_find = declare("hx_state_find", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p))
hx_state_set_at = declare("hx_state_set_at", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.c_double, ct.POINTER(ct.c_void_p))
hx_state_get = declare("hx_state_get", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.POINTER(ct.c_double), ct.POINTER(ct.c_void_p))
hx_state_get_at = declare("hx_state_get_at", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_double), ct.POINTER(ct.c_void_p))
hx_state_free = declare("hx_state_free", None, ct.c_void_p)
hx_space_range = declare("hx_space_range", ct.c_int32, ct.c_double, ct.c_double, ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_values = declare("hx_space_values", ct.c_int32, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_samples = declare("hx_space_samples", ct.c_int32, ct.c_int32, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_size_t, ct.c_uint64, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_product = declare("hx_space_product", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_zip = declare("hx_space_zip", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_union = declare("hx_space_union", ct.c_int32, ct.POINTER(ct.c_void_p), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_filter = declare("hx_space_filter", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_ordered = declare("hx_space_ordered", ct.c_int32, ct.c_void_p, ct.c_int32, ct.c_uint64, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_part = declare("hx_space_part", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_size = declare("hx_space_size", ct.c_size_t, ct.c_void_p)
hx_space_dimension = declare("hx_space_dimension", ct.c_size_t, ct.c_void_p)
hx_space_rank = declare("hx_space_rank", ct.c_size_t, ct.c_void_p)
hx_space_length = declare("hx_space_length", ct.c_size_t, ct.c_void_p, ct.c_size_t)
hx_space_points = declare("hx_space_points", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_space_clone = declare("hx_space_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_space_free = declare("hx_space_free", None, ct.c_void_p)
hx_prepared_sweep = declare("hx_prepared_sweep", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_reduce = declare("hx_prepared_reduce", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(hx_summary), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_reduce_arrays = declare("hx_prepared_reduce_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(hx_summary), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_stream = declare("hx_prepared_stream", ct.c_int32, ct.c_void_p, hx_source, hx_sink, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p))
hx_program_part = declare("hx_program_part", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_eval_interval = declare("hx_eval_interval", ct.c_int32, ct.c_void_p, ct.POINTER(hx_interval), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_interval), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_intervals = declare("hx_eval_intervals", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_interval), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_interval), ct.c_size_t, ct.POINTER(ct.c_bool), ct.POINTER(ct.c_void_p))
hx_program_prune = declare("hx_program_prune", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_signs = declare("hx_program_signs", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_int8), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_compile_complex = declare("hx_compile_complex", ct.c_int32, ct.c_char_p, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_is_complex = declare("hx_program_is_complex", ct.c_bool, ct.c_void_p)
hx_batch_eval_complex = declare("hx_batch_eval_complex", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_eval_complex = declare("hx_prepared_eval_complex", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_double)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_double_double = declare("hx_eval_double_double", ct.c_int32, ct.c_void_p, ct.POINTER(hx_double_double), ct.c_size_t, ct.POINTER(hx_double_double), ct.c_size_t, ct.POINTER(hx_double_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_dual = declare("hx_eval_dual", ct.c_int32, ct.c_void_p, ct.POINTER(hx_dual), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_dual), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_hyper_dual = declare("hx_eval_hyper_dual", ct.c_int32, ct.c_void_p, ct.POINTER(hx_hyper_dual), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_hyper_dual), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_dual = declare("hx_program_dual", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_hyper_dual = declare("hx_program_hyper_dual", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_export_options_new = declare("hx_export_options_new", ct.c_void_p)
hx_export_options_set = declare("hx_export_options_set", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(ct.c_void_p))
hx_export_options_free = declare("hx_export_options_free", None, ct.c_void_p)
hx_program_export = declare("hx_program_export", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_export_with = declare("hx_program_export_with", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_char_p, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_program_eval_on_device = declare("hx_program_eval_on_device", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_device_array), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_device_array), ct.c_size_t, ct.POINTER(hx_device_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_flatten = declare("hx_program_flatten", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p))
hx_tape_new = declare("hx_tape_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_tape_instructions = declare("hx_tape_instructions", ct.POINTER(hx_instruction), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_tape_outputs = declare("hx_tape_outputs", ct.POINTER(ct.c_size_t), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_tape_operation_counts = declare("hx_tape_operation_counts", ct.POINTER(hx_operation_count), ct.c_void_p, ct.POINTER(ct.c_size_t))
hx_tape_table = declare("hx_tape_table", ct.POINTER(ct.c_double), ct.c_void_p, ct.c_size_t, ct.POINTER(ct.c_size_t))
hx_tape_text = declare("hx_tape_text", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_tape_free = declare("hx_tape_free", None, ct.c_void_p)
hx_jit_disassemble = declare("hx_jit_disassemble", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_batch_disassemble = declare("hx_batch_disassemble", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_string_free = declare("hx_string_free", None, ct.c_void_p)
hx_spin_lock = declare("hx_spin_lock", None, ct.POINTER(ct.c_int32))
hx_spin_unlock = declare("hx_spin_unlock", None, ct.POINTER(ct.c_int32))
hx_version = declare("hx_version", ct.c_char_p)
hx_eval_f32 = declare("hx_eval_f32", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_f32_scratch_count = declare("hx_eval_f32_scratch_count", ct.c_size_t, ct.c_void_p)
hx_eval_f32_with_scratch = declare("hx_eval_f32_with_scratch", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_new = declare("hx_prepared_f32_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_f32_new_unbound = declare("hx_prepared_f32_new_unbound", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_f32_is_bound = declare("hx_prepared_f32_is_bound", ct.c_bool, ct.c_void_p)
hx_prepared_f32_clone = declare("hx_prepared_f32_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_prepared_f32_params = declare("hx_prepared_f32_params", ct.POINTER(ct.c_float), ct.c_void_p)
hx_prepared_f32_set_params = declare("hx_prepared_f32_set_params", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_set_params_mixed = declare("hx_prepared_f32_set_params_mixed", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_set_param = declare("hx_prepared_f32_set_param", ct.c_int32, ct.c_void_p, ct.c_char_p, ct.c_float, ct.POINTER(ct.c_void_p))
hx_prepared_f32_kernel = declare("hx_prepared_f32_kernel", hx_context_kernel_f32, ct.c_void_p)
hx_prepared_f32_direct_kernel = declare("hx_prepared_f32_direct_kernel", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_direct_kernel), ct.POINTER(ct.c_void_p))
hx_prepared_f32_context = declare("hx_prepared_f32_context", ct.c_void_p, ct.c_void_p)
hx_prepared_f32_is_native = declare("hx_prepared_f32_is_native", ct.c_bool, ct.c_void_p)
hx_prepared_f32_call = declare("hx_prepared_f32_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_free = declare("hx_prepared_f32_free", None, ct.c_void_p)
hx_jit_f32_new = declare("hx_jit_f32_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_jit_f32_kernel = declare("hx_jit_f32_kernel", hx_kernel_f32, ct.c_void_p)
hx_jit_f32_direct_kernel = declare("hx_jit_f32_direct_kernel", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_direct_kernel), ct.POINTER(ct.c_void_p))
hx_jit_f32_call = declare("hx_jit_f32_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_jit_f32_free = declare("hx_jit_f32_free", None, ct.c_void_p)
hx_batch_f32_new = declare("hx_batch_f32_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_batch_f32_eval = declare("hx_batch_f32_eval", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_f32_eval_strided = declare("hx_batch_f32_eval_strided", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.POINTER(ct.c_ssize_t), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.POINTER(ct.c_ssize_t), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_f32_engine = declare("hx_batch_f32_engine", ct.c_char_p, ct.c_void_p)
hx_batch_f32_free = declare("hx_batch_f32_free", None, ct.c_void_p)
hx_batch_f32_eval_arrays = declare("hx_batch_f32_eval_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_f32_eval_arrays_mixed = declare("hx_batch_f32_eval_arrays_mixed", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_eval_arrays = declare("hx_prepared_f32_eval_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_checked_f32 = declare("hx_eval_checked_f32", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_checked_batch_f32 = declare("hx_eval_checked_batch_f32", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_checked_batch_f32_mixed = declare("hx_eval_checked_batch_f32_mixed", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_scatter_f32_new = declare("hx_scatter_f32_new", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.c_size_t, ct.c_size_t, ct.c_bool, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_scatter_f32_call = declare("hx_scatter_f32_call", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_scatter_f32_clone = declare("hx_scatter_f32_clone", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_scatter_f32_free = declare("hx_scatter_f32_free", None, ct.c_void_p)
hx_prepared_f32_sweep = declare("hx_prepared_f32_sweep", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_reduce = declare("hx_prepared_f32_reduce", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(hx_summary), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_reduce_arrays = declare("hx_prepared_f32_reduce_arrays", ct.c_int32, ct.c_void_p, ct.POINTER(hx_array), ct.c_size_t, ct.POINTER(hx_summary), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_stream = declare("hx_prepared_f32_stream", ct.c_int32, ct.c_void_p, hx_source_f32, hx_sink_f32, ct.c_void_p, ct.POINTER(ct.c_size_t), ct.POINTER(ct.c_void_p))
hx_eval_interval_f32 = declare("hx_eval_interval_f32", ct.c_int32, ct.c_void_p, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_eval_intervals_f32 = declare("hx_eval_intervals_f32", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_bool), ct.POINTER(ct.c_void_p))
hx_eval_intervals_f32_mixed = declare("hx_eval_intervals_f32_mixed", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(hx_interval_f32), ct.c_size_t, ct.POINTER(ct.c_bool), ct.POINTER(ct.c_void_p))
hx_program_signs_f32 = declare("hx_program_signs_f32", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.c_int8), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_program_signs_f32_mixed = declare("hx_program_signs_f32_mixed", ct.c_int32, ct.c_void_p, ct.c_void_p, ct.POINTER(ct.c_double), ct.c_size_t, ct.POINTER(ct.c_int8), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_batch_f32_eval_complex = declare("hx_batch_f32_eval_complex", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_float), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_prepared_f32_eval_complex = declare("hx_prepared_f32_eval_complex", ct.c_int32, ct.c_void_p, ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.POINTER(ct.c_float)), ct.c_size_t, ct.POINTER(ct.c_void_p))
hx_jit_f32_disassemble = declare("hx_jit_f32_disassemble", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
hx_batch_f32_disassemble = declare("hx_batch_f32_disassemble", ct.c_int32, ct.c_void_p, ct.POINTER(ct.c_void_p), ct.POINTER(ct.c_void_p))
