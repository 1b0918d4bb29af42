// Each function whose name starts with "try_" is a case, for a point p with coordinates from -2 to 2.

vec4 try_angles(vec3 p) { return vec4(radians(p.x), degrees(p.y), atan(p.x, p.y), atan(p.z)); }
vec4 try_circle(vec3 p) { return vec4(sin(p.x), cos(p.y), tan(p.z/2.), asin(p.x/2.) + acos(p.y/2.)); }
vec4 try_hyperbola(vec3 p) { return vec4(sinh(p.x), cosh(p.y), tanh(p.z), asinh(p.x)); }
vec4 try_areas(vec3 p) { return vec4(acosh(p.xy + 4.), atanh(p.yz/3.)); }
vec4 try_powers(vec3 p) { return vec4(pow(p.xy + 3., p.yz), exp(p.x), exp2(p.y)); }
vec4 try_roots(vec3 p) { p += 3.; return vec4(log(p.x), log2(p.y), sqrt(p.z), inversesqrt(p.x)); }
vec4 try_rounding(vec3 p) { return vec4(floor(p.x), ceil(p.y), trunc(p.z), round(p.x)); }
vec4 try_halves(vec3 p) { return roundEven(floor(p.xyzx*3.) + .5); }
vec4 try_mod(vec3 p) { return vec4(mod(p.xy, .7), mod(p.z, -.6), fract(p.x)); }
vec4 try_modf(vec3 p) { vec2 whole; vec2 part = modf(p.xy, whole); return vec4(part, whole); }
vec4 try_signs(vec3 p) { return vec4(sign(p.x), abs(p.y), sign(ivec2(p.yz))*abs(int(p.x*3.))); }
vec4 try_limits(vec3 p) { return vec4(min(p.xy, p.z), max(p.x, 1), clamp(p.z, -1, .5)); }
vec4 try_int_limits(vec3 p) { return vec4(max(ivec2(p*9.), 3)/2, clamp(int(p.z*9.), -5, 5)/2, min(7, 9)/2); }
vec4 try_mix(vec3 p) { return vec4(mix(p.xy, p.yz, p.z), mix(p.xy, p.zx, lessThan(p.xy, vec2(0)))); }
vec4 try_steps(vec3 p) { return vec4(step(p.z, p.xy), step(p.x, p.x), smoothstep(-1., 1.5, p.y)); }
vec4 try_fma(vec3 p) { return vec4(fma(p, p.yzx, p.zxy), ldexp(p.x, int(p.y*2.))); }
vec4 try_lengths(vec3 p) { return vec4(length(p.x), distance(p.x, p.y), dot(p.y, p.z), normalize(p.z)); }
vec4 try_cross(vec3 p) { return vec4(cross(p, normalize(p.zxy + 1.)), distance(p.xy, p.zx)); }
vec4 try_reflect(vec3 p) { return vec4(reflect(p, normalize(vec3(1, 2, 3))), reflect(p.x, 1.)); }
vec4 try_refract(vec3 p) { return vec4(refract(normalize(p), vec3(0, 1, 0), 1.2), refract(p.x, 1., .5)); }
vec4 try_faceforward(vec3 p) { return vec4(faceforward(p, p.yzx, vec3(1, 0, 2)), isnan(p.x) || isinf(p.y)); }

vec4 try_relations(vec3 p) {
    vec3 q = floor(p), one = vec3(1, 0, -1);
    return vec4(dot(vec3(lessThanEqual(q, one)), vec3(1, 2, 4)),
                dot(vec3(greaterThan(q, one)) + 8.*vec3(greaterThanEqual(q, one)), vec3(1, 2, 4)),
                any(equal(ivec3(q), ivec3(one))), all(not(notEqual(bvec2(q), bvec2(true)))));
}
vec4 try_equality(vec3 p) {
    vec2 s = sign(p.xy);
    return vec4(s == vec2(1), s != vec2(1, -1), mat2(s.x) == mat2(1), mat2(s, s) != mat2(1, 1, 1, 1));
}

mat3 some(vec3 p) { return mat3(p + vec3(7, 0, 0), p.zxy + vec3(0, 8, 1), p.yy, 9); }
vec4 try_matrix_vector(vec3 p) { return vec4((some(p)*p).xy, (p*some(p)).yz); }
vec4 try_matrix_matrix(vec3 p) { mat3 m = some(p); m *= some(p.zyx); return vec4(m[1], m[2][0]); }
vec4 try_inverse(vec3 p) { return vec4(inverse(some(p))[1], determinant(some(p))); }
vec4 try_oblong(vec3 p) {
    mat2x3 m = mat2x3(p, 1, 2, 3);
    mat3x2 t = transpose(m);
    return vec4((m*p.xy).z, (p*m).y, (t*m)[0][1], (m*t)[2].x);
}
vec4 try_outer(vec3 p) { mat2x3 m = outerProduct(p, p.zx + 1.); return vec4(m[1], m[0].y); }
vec4 try_each_entry(vec3 p) {
    mat2 m = mat2(p, 5.), n = 2./(m + 9.) - m/3. + -m;
    n++;
    return vec4(matrixCompMult(m, n)/mat2(1, 2, 3, 4));
}
vec4 try_resizing(vec3 p) { return mat4(some(p))*vec4(p, 2) + vec4(mat2(some(p))) + mat3x4(p.x)[1]; }
vec4 try_constructors(vec3 p) { return vec4(float(p.zy), vec2(p).y, vec3(p.x, p.zyx).z, vec2(bool(int(p.x))).x); }
vec4 try_swizzles(vec3 p) {
    vec4 v = p.xxyz;
    v.wzy.yx = p.st;
    v.ra += p.z.xx;
    v.zyx[1] -= 1.;
    return v.abgr;
}

vec4 try_division(vec3 p) { int a = int(p.x*50.), b = int(abs(p.y)*4.) + 1; return vec4(a/b, a/-b, abs(a) % b, 7/2*p.z); }
vec4 try_bits(vec3 p) { int a = int(p.x*500.), b = int(p.y*500.); return vec4(a & b, a | b, a ^ ~b, (a >> 3) + (b << 2)); }
vec4 try_literals(vec3 p) { return vec4(010 + 0x1F, 0xFFFFFFFF, 1.e1f + .5e+1 + 25E-1, 1 + 2*3 << 1 & 12 | 1); }
vec4 halves(uvec2 n) { return vec4(n >> 16, n & 0xffffu); }
vec4 try_large_products(vec3 p) {
    int a = int(p.x*1024.)*1000003, b = int(p.y*1024.)*-999331;
    return halves(uvec2(a*b + 2147483647, uint(a)*uint(b)*4294967291u));
}
vec4 try_large_unsigned(vec3 p) {
    uint a = uint(int(p.x*64.)), b = 5u - uint(p.y + 8.);
    return halves(uvec2(a/7u + b % 1000u, (-a << 27) ^ ~b)) + vec4(a < b, int(a) < int(b), a > 1, 0);
}

float which(float x) { return 1.; }
float which(int x) { return 2.; }
float which(vec2 x) { return 3.; }
float which(float x, int y) { return 4.; }
float which(float x, float y) { return 5.; }
float Which(void) { return 6.; }
float max(float a, float b, float c) { return 7.; }
vec4 try_overloads(vec3 p) { return vec4(which(1) + 10.*which(p.x), which(ivec2(1)), which(1, 1) + 10.*which(1, 1.), Which() + max(p.x, p.y, p.z)); }

void swap(inout float a, inout float b) { float t = a; a = b; b = t; }
bool split(float x, out int whole, out vec2 rest) {
    whole = int(x);
    rest = vec2(x, 1);
    if (x < 0.) return false;
    rest.y = x -= 1.;
    return true;
}
vec4 try_out(vec3 p) {
    float whole;
    swap(p.x, p[2]);
    if (split(p.y, whole, p.zx) && split(p.x, whole, p.yz)) whole += 10.;
    return vec4(p, whole);
}
vec4 try_order(vec3 p) {
    int i = 0;
    float a = p.x, b = a++, c = --a*2.;
    vec3 v = vec3(0);
    v[i++] = a = b = p.y;
    v[i++] += p.z > 0. ? c++ : (b += 2., c--);
    bool t = p.x > 0. || ++i > 0;
    return vec4(v.x + v.y, a + 2.*b, c, i);
}
float second(float a, float b) { return a*10. + b; }
vec4 try_argument_order(vec3 p) { float a = p.x; return vec4(second(a++, a++)); }
vec4 try_scopes(vec3 p) {
    float x = p.x, e = 2., pi = 3., range = 4., nan = 5.;
    { float x = x + 1.; p.y = x; }
    for (int x = 0; x < 2; x++) { float sum = e; p.z += sum; }
    if (p.x > 0.) { vec2 x = p.yz; e = x.y; }
    return vec4(x, p.yz, e + pi*range + nan);
}

vec4 try_counting(vec3 p) {
    vec4 n = vec4(0);
    for (int i = int(p.x*4.); i <= 5; i += 2) n.x += float(i);
    for (float t = 3.; t > p.y; t--) n.y += t;
    for (float t = -1.; t <= p.z; t++) n.z += 1.;
    for (int i = 4; i >= p.x; i -= 3) n.w += float(i);
    return n;
}
vec4 try_not_counting(vec3 p) {
    vec4 n = vec4(0);
    int end = 9;
    for (int i = 0; i < end; i++) { end -= int(p.x > 0.); n.x++; }
    for (int i = 0; i < 9; i++) { if (p.y > 0.) i++; n.y++; }
    for (float t = p.z; t < 2.5; t++) n.z += t;
    for (int i = 0; i < 9 && n.w < p.x + 3.; i++) n.w++;
    for (int i = 0; i < 1000000000; i++) if (++n.x > 20.) break;
    for (int i = 1; i < 20 - i; i++) n.y += .5;
    return n;
}
vec4 try_continue(vec3 p) {
    vec4 n = vec4(0);
    for (int i = 1; i < 99; i *= 2) { if (float(i) < p.x*20.) continue; n.x++; }
    int k = 0;
    do { if (k == 2 || p.y > 1.) continue; n.y += float(k); } while (++k < 5);
    while (k-- > 0) {
        switch (k + int(p.z)) {
        default: n.z += 1.;
        case 1: float more = 10.; n.z += more; break;
        case 2: if (p.x > 0.) more = 3.; else break; n.y += more; break;
        case -1: case 3: continue;
        }
        n.w += float(k);
    }
    for (;;) { for (int j = 0; j < 30; j++) if (n.x++ > 40.) return n; }
}
vec4 try_else_chain(vec3 p) {
    if (p.x < -1.) return vec4(1); else if (p.y++ < 0.) p.z = 2.;
    else if (p.x < 1.) if (p.z > 0.) p.z = 3.; else p.z = 4.;
    return vec4(p, p.x < 0. ? 1 : p.y < 1. ? 2.5 : 3);
}

const int SIZE = 2*2 + 1;
const float[] primes = float[](2., 3., 5., 7., 11.);
vec4 try_arrays(vec3 p) {
    float a[SIZE], grid[2][3] = {{1, 2, 3}, {p.x, p.y, p.z}}, one[1] = float[1](4.);
    for (int i = 0; i < SIZE; i++) a[i] = i > 0 ? a[i - 1] + primes[i] : p.x;
    int at = int(p.y + 2.);
    a[at] *= 2.;
    grid[at/2][at % 3] = 9.;
    return vec4(a[at + 1] + a[2], primes[at] + one[0], grid[1][at % 2], a == primes ? 0 : grid[0].length());
}
vec4 try_guarded_indices(vec3 p) {
    vec4 v = vec4(1, 2, 3, 4);
    for (int i = 0; i < 4; i++) if (p.x > 0. && i < 3) v[i + 1] += v[i];
    for (int i = 0; i < 8; i++) { if (float(i) > p.y + 1.) break; v[i] *= p[i % 3]; }
    return v;
}
struct Frame { mat2 turn; vec2 shift; };
struct Rig { int count; Frame frames[2]; float weights[3]; } rig;
void advance(inout Frame frame) { frame.turn[0].y += 1.; frame.shift = frame.turn*frame.shift; }
vec4 try_structs(vec3 p) {
    struct Lone { float only; };
    Lone lone = Lone(p.z);
    Frame f = Frame(mat2(p, 2), p.zx), g = {mat2(1), vec2(1, 2)};
    rig = Rig(1, Frame[](f, g), float[3](1, 2, 3));
    advance(rig.frames[int(p.x > 0.)]);
    rig.frames[0].turn[1][1] = rig.frames[1].turn[1][0] = lone.only;
    rig.weights[rig.count++] += p.y;
    return vec4(rig.frames[0].shift + rig.frames[1].turn*rig.frames[1].shift, rig.weights[1], rig.frames[1] == g);
}

float total = 1., step_size = .5;
vec2 last;
float add(float x) { last = vec2(x, total); return total += x*step_size; }
float peek() { return total; }
void add_twice(float x) { add(x); if (x < 0.) return; add(x); }
vec4 try_globals(vec3 p) {
    float before = peek();
    last = vec2(0);
    for (int i = 0; i < 20; i++) if (float(i) < peek() + 2.) add_twice(p.x/8.);
    return vec4(before, peek(), last);
}

#define TWICE(f, x) f(f(x))
#define SQUARE(x) x*x
#define NOTHING
#define shadow (shadow + 1.)
#define CALL SQUARE
#define ONE() 1.
#if !defined NOTHING || (1 << 3) - 8 || 0 && 1
#define BRANCH 1.
#else
#if 0
#else
#define BRANCH 2.
#endif
#endif
vec4 try_macros(vec3 p) {
#undef shadow
    float shadow = p.z;
#define shadow (shadow + 1.)
    return vec4(TWICE(SQUARE, p.x), SQUARE(p.y + 1.) NOTHING, CALL(shadow), BRANCH + ONE() + TWICE(sin, min(p.x, p.y)));
}
