/* Integrates Robertson's stiff reactions, given as text, with SUNDIALS CVODE and an exact Jacobian.
 *
 *   cc robertson.c -lhotexpr -lsundials_cvode -lsundials_nvecserial -lm -o robertson
 */
#include <cvode/cvode.h>
#include <hotexpr.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_dense.h>
#include <sunmatrix/sunmatrix_dense.h>

#ifndef SUN_COMM_NULL /* before SUNDIALS 7 */
#define SUN_COMM_NULL NULL
#endif

enum { N = 3 };
static const char SYSTEM[] = "decay = k1*y[0]; pairing = k2*y[1]^2; recovery = k3*y[1]*y[2]\n"
                             "rates = [recovery - decay, decay - recovery - pairing, pairing]";
static const char SIGNATURE[] = "y[3]; k1, k2, k3 -> rates[3]";
static const double CONSTANTS[] = {0.04, 3e7, 1e4}, START[N] = {1, 0, 0}, END = 1e11;
/* Problem ROBER of the University of Bari's Test Set for IVP Solvers. */
static const double PUBLISHED[N] = {0.2083340149701255e-7, 0.8333360770334713e-13,
                                    0.9999999791665050};

typedef struct {
    hx_jit *rates;
    hx_scatter *jacobian;
} model;

static void check(hx_status status, hx_error *const *error) {
    if (status == HX_OK) return;
    fprintf(stderr, "%s\n", hx_error_report(*error));
    exit(1);
}

static void check_cvode(int flag) {
    if (flag < 0) exit(1); /* CVODE has said why */
}

static model compile(void) {
    hx_program *rates, *jacobian;
    hx_error *error;
    model m;
    /* CVODE's matrix goes by columns, and comes filled with zeros. */
    size_t places[N * N];
    for (size_t i = 0; i < N * N; i++) places[i] = i / N + i % N * N;
    check(hx_compile(SYSTEM, SIGNATURE, NULL, &rates, &error), &error);
    check(hx_program_jacobian(rates, "y", &jacobian, &error), &error);
    check(hx_jit_new(rates, &m.rates, &error), &error);
    check(hx_scatter_new(jacobian, places, N * N, N * N, true, &m.jacobian, &error), &error);
    hx_program_free(rates);
    hx_program_free(jacobian);
    return m;
}

/* A result above 0 asks CVODE to try a smaller step. */
static int rates(sunrealtype t, N_Vector y, N_Vector result, void *data) {
    (void)t;
    return hx_jit_call(((model *)data)->rates, NV_DATA_S(y), N, CONSTANTS, 3, NV_DATA_S(result), N,
                       NULL);
}

static int jacobian(sunrealtype t, N_Vector y, N_Vector f, SUNMatrix result, void *data,
                    N_Vector work1, N_Vector work2, N_Vector work3) {
    (void)t, (void)f, (void)work1, (void)work2, (void)work3;
    return hx_scatter_call(((model *)data)->jacobian, NV_DATA_S(y), N, CONSTANTS, 3,
                           SUNDenseMatrix_Data(result), N * N, NULL);
}

int main(void) {
    model m = compile();
    double state[N], t;
    memcpy(state, START, sizeof state);

    SUNContext context;
    check_cvode(SUNContext_Create(SUN_COMM_NULL, &context));
    N_Vector y = N_VMake_Serial(N, state, context);
    SUNMatrix matrix = SUNDenseMatrix(N, N, context);
    SUNLinearSolver solver = SUNLinSol_Dense(y, matrix, context);
    void *cvode = CVodeCreate(CV_BDF, context);
    check_cvode(CVodeInit(cvode, rates, 0, y));
    check_cvode(CVodeSetUserData(cvode, &m));
    check_cvode(CVodeSStolerances(cvode, 1e-10, 1e-22));
    check_cvode(CVodeSetMaxNumSteps(cvode, 10000));
    check_cvode(CVodeSetLinearSolver(cvode, solver, matrix));
    check_cvode(CVodeSetJacFn(cvode, jacobian));
    check_cvode(CVode(cvode, END, y, &t, CV_NORMAL));

    long steps, jacobians;
    check_cvode(CVodeGetNumSteps(cvode, &steps));
    check_cvode(CVodeGetNumJacEvals(cvode, &jacobians));
    printf("t = %g after %ld steps and %ld Jacobians\n", t, steps, jacobians);
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        printf("y[%d] = %.9e, published %.9e\n", i, state[i], PUBLISHED[i]);
        wrong |= !(fabs(state[i] / PUBLISHED[i] - 1) < 1e-7);
    }

    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    N_VDestroy(y);
    SUNContext_Free(&context);
    hx_jit_free(m.rates);
    hx_scatter_free(m.jacobian);
    return wrong;
}
