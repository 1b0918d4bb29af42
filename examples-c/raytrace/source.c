/* Where the formula comes from: the command line, a file, or a shader. */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "raytrace.h"

/* A shader with no output of its own gets a call of its distance function, by a usual name. */
static void compile_shader(field *f, const char *text) {
    static const char *const NAMES[] = {"map", "sceneSDF", "GetDist", "scene", "DE", "de", "sdf"};
    hx_options *options = hx_options_new();
    hx_error *error;
    check(hx_options_set_dialect(options, "glsl", &error), &error);
    check(hx_options_set_constant(options, "iTime", 0, &error), &error);
    check(hx_options_set_constant(options, "iFrame", 0, &error), &error);
    char *called = malloc(strlen(text) + 64);
    if (!called) fail("the shader", "out of memory");
    const char *source = text;
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES && source == text; i++) {
        /* float() takes the distance from a vec2 that holds a material too. */
        sprintf(called, "%s\n\n;float(%s(vec3(x, y, z)))", text, NAMES[i]);
        hx_program *program = NULL;
        hx_status status = hx_compile(called, "x, y, z -> 1", options, &program, &error);
        /* A fault in the added call means that the name is wrong, or that it is one output more. */
        if (status == HX_OK || hx_error_offset(error) < strlen(text)) source = called;
        if (status != HX_OK) hx_error_free(error);
        hx_program_free(program);
    }
    compile(f, source, options);
    free(called);
    hx_options_free(options);
}

void compile_argument(field *f, const char *argument) {
    FILE *file = fopen(argument, "rb");
    if (!file) {
        if (!strpbrk(argument, " +*^(") && strpbrk(argument, "./"))
            fprintf(stderr, "%s: %s; reading it as a formula\n", argument, strerror(errno));
        compile(f, argument, NULL);
        return;
    }
    char *text = NULL;
    size_t capacity = 0;
    ssize_t size = getdelim(&text, &capacity, '\0', file);
    if (size < 0) fail(argument, ferror(file) ? "cannot read the file" : "the file is empty");
    if (text[size - 1] == '\0') fail(argument, "the file is not UTF-8 text: it has a NUL byte");
    fclose(file);
    const char *suffix = strrchr(argument, '.');
    if (suffix && !strcasecmp(suffix, ".glsl")) compile_shader(f, text);
    else compile(f, text, NULL);
    free(text);
}
