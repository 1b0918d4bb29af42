struct Surface { float distance; vec3 colour; int id; };

Surface ball(vec3 p, vec4 sphere, int id) {
    return Surface(length(p - sphere.xyz) - sphere.w, vec3(1), id);
}

Surface nearer(Surface a, Surface b) {
    if (a.distance < b.distance) return a;
    return b;
}

Surface scene(vec3 p) {
    Surface s = ball(p, vec4(0, -.6, 0, .7), 1);
    s = nearer(s, ball(p, vec4(0, .3, 0, .5), 1));
    s = nearer(s, ball(p, vec4(0, 1, 0, .33), 2));
    p.x = abs(p.x);
    Surface eye = ball(p, vec4(.12, 1.08, .28, .05), 3);
    eye.colour.rgb *= 0.;
    s = nearer(s, eye);
    if (s.id == 1) s.distance += .01*sin(20.*p.y)*s.colour.g;
    return s;
}

float map(vec3 p) { return scene(p).distance; }
