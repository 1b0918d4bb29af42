#include <stdio.h>

double height(double x, double y);

int main(void) { printf("%.17g\n", height(1.3, -0.4)); }
