float sdCapsule(vec3 p, vec3 a, vec3 b, float r) {
    vec3 along = b - a;
    return distance(p, a + along*clamp(dot(p - a, along)/dot(along, along), 0.0, 1.0)) - r;
}

vec3 repeat(vec3 p, float cell, vec3 limit) { return p - cell*clamp(round(p/cell), -limit, limit); }
vec3 repeat(vec3 p, float cell, int limit) { return repeat(p, cell, vec3(limit)); }

float map(vec3 p) {
    vec3 q = abs(repeat(p, 0.8, 1));
    float d = length(q) - 0.16;
    for (int axis = 0; axis < 3; axis++) {
        vec3 end = vec3(0);
        end[axis] = 0.4;
        d = min(d, sdCapsule(q, vec3(0), end, 0.05));
    }
    return d;
}
