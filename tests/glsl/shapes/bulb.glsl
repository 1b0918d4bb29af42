#define POWER 6.0

float map(vec3 pos) {
    vec3 z = pos;
    float dr = 1.0, r = length(z);
    for (int i = 0; i < 4; i++) {
        if (r > 2.0) break;
        float theta = acos(z.y/r)*POWER, phi = atan(z.z, z.x)*POWER;
        dr = POWER*pow(r, POWER - 1.0)*dr + 1.0;
        z = pos + pow(r, POWER)*vec3(sin(theta)*cos(phi), cos(theta), sin(theta)*sin(phi));
        r = length(z);
    }
    return 0.5*log(r)*r/dr;
}
