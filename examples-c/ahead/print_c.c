/* print_c FORMULA_FILE SIGNATURE NAME C_FILE */
#include <hotexpr.h>
#include <stdio.h>

int main(int count, char **arguments) {
    static char formula[1 << 20];
    FILE *file = count == 5 ? fopen(arguments[1], "rb") : NULL;
    if (!file || fread(formula, 1, sizeof formula, file) == sizeof formula) {
        fputs("usage: print_c FORMULA_FILE SIGNATURE NAME C_FILE, with a formula under 1 MiB\n", stderr);
        return 2;
    }
    fclose(file);

    hx_program *program;
    hx_error *error;
    char *text;
    hx_export_options *options = hx_export_options_new();
    hx_export_options_set(options, "math", "exact", NULL);
    hx_export_options_set(options, "form", "scalar", NULL);
    if (hx_compile(formula, arguments[2], NULL, &program, &error) ||
        hx_program_export_with(program, "c", arguments[3], options, &text, &error)) {
        fprintf(stderr, "%s: %s\n", arguments[1], hx_error_report(error));
        return 1;
    }
    file = fopen(arguments[4], "w");
    const int failed = !file || fputs(text, file) < 0 || fclose(file);
    if (failed) perror(arguments[4]);
    hx_string_free(text);
    hx_export_options_free(options);
    hx_program_free(program);
    return failed;
}
