// The host's own two draws. Each is one triangle over the whole target.

struct Host {
    seconds: f32,
    aspect: f32,
    padding: vec2f,
}

@group(0) @binding(0) var<uniform> host: Host;

struct Fragment {
    @builtin(position) position: vec4f,
    // From -1 at the bottom to 1 at the top, and on the same scale across.
    @location(0) place: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let corner = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Fragment(vec4f(corner, 0.5, 1.0), corner * vec2f(host.aspect, 1.0));
}

@fragment
fn sky(in: Fragment) -> @location(0) vec4f {
    let dusk = mix(vec3f(1.0, 0.36, 0.16), vec3f(0.05, 0.04, 0.25), smoothstep(-0.6, 0.9, in.place.y));
    let from_sun = distance(in.place, vec2f(0.9, -0.1));
    let glow = 1.0 - smoothstep(0.3, 0.31, from_sun) + 0.45 * exp(-3.0 * from_sun);
    return vec4f(mix(dusk, vec3f(1.0, 0.82, 0.4), min(glow, 1.0)), 1.0);
}

@fragment
fn sea(in: Fragment) -> @location(0) vec4f {
    let swell = 0.03 * sin(in.place.x * 5.0 + host.seconds * 2.0) + 0.012 * sin(in.place.x * 13.0 - host.seconds * 3.0);
    let depth = -0.42 + swell - in.place.y;
    let foam = 1.0 - smoothstep(0.008, 0.02, depth);
    let alpha = smoothstep(0.0, 0.005, depth) * max(mix(0.8, 1.0, saturate(depth * 1.7)), foam);
    let water = mix(vec3f(0.0, 0.2, 0.42), vec3f(0.01, 0.03, 0.16), saturate(depth * 1.8));
    return vec4f(mix(water, vec3f(0.9), foam) * alpha, alpha);
}
