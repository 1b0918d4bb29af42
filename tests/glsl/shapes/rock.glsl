// Value noise from a hash of integers.
float hash(ivec3 cell) {
    uvec3 v = uvec3(cell)*uvec3(2654435761u, 2246822519u, 3266489917u);
    uint n = v.x ^ (v.y >> 3) ^ (v.z << 5u);
    n = (n ^ n >> 15)*668265263u + 374761393u;
    return float(n >> 8)/16777216.0;
}

float noise(vec3 p) {
    ivec3 i = ivec3(floor(p));
    vec3 f = smoothstep(0., 1., fract(p));
    const ivec2 o = ivec2(0, 1);
    vec4 near = vec4(hash(i), hash(i + o.xyx), hash(i + o.xxy), hash(i + o.xyy));
    vec4 far = vec4(hash(i + o.yxx), hash(i + o.yyx), hash(i + o.yxy), hash(i + 1));
    vec4 face = mix(near, far, f.x);
    vec2 edge = mix(face.xz, face.yw, f.y);
    return mix(edge.x, edge.y, f.z);
}

float map(vec3 p) { return 0.6*(length(p) - 0.8 - 0.4*noise(2.5*p)); }
