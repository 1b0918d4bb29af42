const int N = 6;
const vec2 corners[N] = vec2[N](vec2(1.2, 0), vec2(.3, .4), vec2(-.5, 1.1),
                                vec2(-.4, 0), vec2(-.7, -1), vec2(.3, -.4));

float polygon(vec2 p, vec2 v[N]) {
    float nearest = 1e9;
    bool inside = false;
    for (int i = 0; i < v.length(); i++) {
        vec2 a = v[i], b = v[(i + 1) % N], e = b - a, w = p - a;
        nearest = min(nearest, length(w - e*clamp(dot(w, e)/dot(e, e), 0., 1.)));
        bool spans = a.y > p.y ^^ b.y > p.y;
        if (spans && w.x < e.x*w.y/e.y) inside = !inside;
    }
    return inside ? -nearest : nearest;
}

float map(vec3 p) {
    vec2 d = vec2(polygon(p.xy, corners), abs(p.z) - .25);
    return min(max(d.x, d.y), 0.) + length(max(d, 0.)) - .05;
}
