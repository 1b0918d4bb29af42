vec4 square(vec4 q) { return vec4(q.x*q.x - dot(q.yzw, q.yzw), 2.0*q.x*q.yzw); }

float map(vec3 p) {
    vec4 z = vec4(p, 0.0);
    float slope = 1.0;
    int turns = 0;
    do {
        slope *= 2.0*length(z);
        z = square(z) + vec4(-0.3, 0.55, 0.2, -0.15);
    } while (++turns < 7 && dot(z, z) < 16.0);
    float r = length(z);
    return 0.5*r*log(r)/slope;
}
