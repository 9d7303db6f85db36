// Draws one `Instance` as a strip of two triangles. The CPU renderer follows the same steps.

// Whether the attachment takes linear light, not sRGB values.
override LINEAR_OUTPUT: bool;

// `Instance::flags`.
const ADD = 1u;
const SCREEN = 4u;
const SILHOUETTE = 8u;
const OUTLINE_SHIFT = 4u;
const OUTLINE_MASK = 31u;
const DISSOLVE_SHIFT = 9u;

// How a texture is read: the low bits of its word in `slots`.
const FLAG_BITS = 8u;
const SMOOTH = 1u;
const STRAIGHT_ALPHA = 2u;
const LINEAR_LIGHT = 4u;
const MIPMAPPED = 8u;

// Rasterisers round corners to a grid of their own. Doing it first makes them all agree.
const SUBPIXELS = 256.0;

struct Camera {
    x_axis: vec2f,
    y_axis: vec2f,
    translation: vec2f,
    viewport: vec2f,
}

const SLOTS = 16u;

@group(0) @binding(0) var<uniform> camera: Camera;
// WebGL2 has no arrays of unlike textures, so each has a binding and `load` picks among them.
@group(1) @binding(0) var texture_0: texture_2d<f32>;
@group(1) @binding(1) var texture_1: texture_2d<f32>;
@group(1) @binding(2) var texture_2: texture_2d<f32>;
@group(1) @binding(3) var texture_3: texture_2d<f32>;
@group(1) @binding(4) var texture_4: texture_2d<f32>;
@group(1) @binding(5) var texture_5: texture_2d<f32>;
@group(1) @binding(6) var texture_6: texture_2d<f32>;
@group(1) @binding(7) var texture_7: texture_2d<f32>;
@group(1) @binding(8) var texture_8: texture_2d<f32>;
@group(1) @binding(9) var texture_9: texture_2d<f32>;
@group(1) @binding(10) var texture_10: texture_2d<f32>;
@group(1) @binding(11) var texture_11: texture_2d<f32>;
@group(1) @binding(12) var texture_12: texture_2d<f32>;
@group(1) @binding(13) var texture_13: texture_2d<f32>;
@group(1) @binding(14) var texture_14: texture_2d<f32>;
@group(1) @binding(15) var texture_15: texture_2d<f32>;
// For each of those, the id of the texture above its flags.
@group(1) @binding(16) var<uniform> slots: array<vec4u, 4>;

struct Instance {
    @location(0) origin: vec2f,
    @location(1) x_axis: vec2f,
    @location(2) y_axis: vec2f,
    @location(3) region: vec4u,
    @location(4) color: vec4f,
    @location(5) texture_and_flags: vec2u,
}

struct Fragment {
    @builtin(position) position: vec4f,
    // In texels from the region's corner.
    @location(0) texel: vec2f,
    // The region's first texel, and its size.
    @location(1) @interpolate(flat, either) region: vec4i,
    @location(2) @interpolate(flat, either) tint: vec4f,
    // `Instance::flags`.
    @location(3) @interpolate(flat, either) flags: u32,
    // The binding of the texture, and the flags for reading it.
    @location(4) @interpolate(flat, either) slot: u32,
    @location(5) @interpolate(flat, either) sampling: u32,
    // The mipmap to read, and after the point the share of the next. Level 0 is the image.
    @location(6) @interpolate(flat, either) detail: f32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, quad: Instance) -> Fragment {
    var slot = 0u;
    while slot < SLOTS && (slots[slot / 4u][slot % 4u] >> FLAG_BITS) != quad.texture_and_flags.x {
        slot++;
    }
    if slot == SLOTS {
        // The texture has no pixels yet. All four corners go to one point, which covers nothing.
        var nothing: Fragment;
        nothing.position = vec4f(0.0, 0.0, 0.0, 1.0);
        return nothing;
    }
    let sampling = slots[slot / 4u][slot % 4u];

    let flags = quad.texture_and_flags.y;
    var axes = mat2x2f(1.0, 0.0, 0.0, 1.0);
    var translation = vec2f();
    if (flags & SCREEN) == 0u {
        axes = mat2x2f(camera.x_axis, camera.y_axis);
        translation = camera.translation;
    }
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let point = axes * (quad.origin + quad.x_axis * corner.x + quad.y_axis * corner.y) + translation;
    let pixel = floor(point * SUBPIXELS + 0.5) / SUBPIXELS;

    let across = axes * quad.x_axis;
    let down = axes * quad.y_axis;
    let margin = f32(margin_of(flags));
    let texels = vec2f(quad.region.zw) + 2.0 * margin;
    var detail = 0.0;
    if (sampling & MIPMAPPED) != 0u {
        detail = detail_of(vec4i(quad.region), texels / vec2f(length(across), length(down)));
    }
    var along = corner;
    if (sampling & SMOOTH) == 0u {
        // Where a pixel's centre lies on the line between two texels, rounding errors would pick
        // either. Sampling half a grid step further right and down always picks the same one.
        let area = determinant(mat2x2f(across, down));
        along += vec2f(down.y - down.x, across.x - across.y) / (area * 2.0 * SUBPIXELS);
    }

    return Fragment(
        vec4f((pixel / camera.viewport - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0),
        along * texels - margin,
        vec4i(quad.region),
        vec4f(quad.color.rgb * quad.color.a, quad.color.a),
        flags,
        slot,
        sampling,
        detail,
    );
}

// `Fragment::detail` for a region that is drawn with this many texels to a pixel along each side.
fn detail_of(region: vec4i, shrink: vec2f) -> f32 {
    var texels_per_pixel = max(shrink.x, shrink.y);
    var level = 0u;
    loop {
        let next = whole_texels(region, level + 1u);
        if any(next.xy > next.zw) {
            break;
        }
        if texels_per_pixel < 2.0 {
            return f32(level) + max(texels_per_pixel - 1.0, 0.0);
        }
        texels_per_pixel /= 2.0;
        level++;
    }
    return f32(level);
}

// The first and the last texel of a level that hold nothing from outside the region.
fn whole_texels(region: vec4i, level: u32) -> vec4i {
    let shift = vec2u(level);
    return vec4i((region.xy + (1i << level) - 1) >> shift, ((region.xy + region.zw) >> shift) - 1);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    var color: vec4f;
    if (in.sampling & SMOOTH) == 0u {
        color = fetch(in, 0u, in.region.xy + vec2i(floor(in.texel)));
    } else {
        color = mix_four(in, u32(in.detail));
        if fract(in.detail) > 0.0 {
            color = mix(color, mix_four(in, u32(in.detail) + 1u), fract(in.detail));
        }
    }
    if in.flags >= SILHOUETTE {
        color = apply_effects(in, color);
    }
    color *= in.tint;
    if LINEAR_OUTPUT {
        let scale = coverage(color);
        color = vec4f(decode(color.rgb / scale) * scale, color.a);
    }
    return vec4f(color.rgb, color.a * f32((in.flags & ADD) == 0u));
}

// What the silhouette, outline and dissolve flags make of a sample. `Instance` states the rules.
fn apply_effects(in: Fragment, color: vec4f) -> vec4f {
    let texel = vec2i(floor(in.texel));
    if dissolve_rank(texel) < (in.flags >> DISSOLVE_SHIFT) {
        return vec4f();
    }
    if margin_of(in.flags) > 0 {
        let own = select(0.0, color.a, all(texel >= vec2i()) && all(texel < in.region.zw));
        return vec4f(max(dilated(in, texel) - own, 0.0) / max(1.0 - own, 1.0 / 255.0));
    }
    return select(color, color.aaaa, (in.flags & SILHOUETTE) != 0u);
}

// When a texel dissolves, from 0 to 127.
fn dissolve_rank(texel: vec2i) -> u32 {
    let hash = (u32(texel.x) * 0x9e3779b1u) ^ (u32(texel.y) * 0x85ebca77u);
    return ((hash ^ (hash >> 15u)) * 0x2c1b3c6du) >> 25u;
}

// In texels.
fn outline_width(flags: u32) -> f32 {
    return f32((flags >> OUTLINE_SHIFT) & OUTLINE_MASK) / 4.0;
}

// How many texels a quad reaches beyond its region on each side, to hold an outline.
fn margin_of(flags: u32) -> i32 {
    let width = outline_width(flags);
    return select(0, i32(ceil(width + 0.5)), width > 0.0);
}

// The fragment's alpha, once the shape has grown by the outline's width.
fn dilated(in: Fragment, texel: vec2i) -> f32 {
    let first = max(texel - margin_of(in.flags), vec2i());
    let last = min(texel + margin_of(in.flags), in.region.zw - 1);
    var near = 0.0;
    for (var y = first.y; y <= last.y; y++) {
        for (var x = first.x; x <= last.x; x++) {
            let apart = abs(vec2i(x, y) - texel);
            var gap = f32(max(apart.x, apart.y));
            if (in.sampling & SMOOTH) != 0u {
                gap = distance(vec2f(vec2i(x, y)) + 0.5, in.texel);
            }
            let weight = min(outline_width(in.flags) + 1.0 - gap, 1.0);
            // A texel that could not raise the result is not read.
            if weight > near {
                near = max(near, weight * load(in.slot, 0, in.region.xy + vec2i(x, y)).a);
            }
        }
    }
    return near;
}

// Filters one level. A sampler would mix straight alpha, which leaves dark fringes.
fn mix_four(in: Fragment, level: u32) -> vec4f {
    // The corner's whole texels stay integers, so that a frame is as exact anywhere on its page.
    let side = 1i << level;
    let at = (in.texel + vec2f(in.region.xy & vec2i(side - 1))) / f32(side) - 0.5;
    let first = (in.region.xy >> vec2u(level)) + vec2i(floor(at));
    let weight = fract(at);
    let top = mix(fetch(in, level, first), fetch(in, level, first + vec2i(1, 0)), weight.x);
    let bottom = mix(fetch(in, level, first + vec2i(0, 1)), fetch(in, level, first + 1), weight.x);
    return mix(top, bottom, weight.y);
}

// The nearest texel inside the region, as premultiplied sRGB values.
fn fetch(in: Fragment, level: u32, texel: vec2i) -> vec4f {
    let whole = whole_texels(in.region, level);
    var color = load(in.slot, i32(level), clamp(texel, whole.xy, whole.zw));
    let straight = (in.sampling & STRAIGHT_ALPHA) != 0u;
    if (in.sampling & LINEAR_LIGHT) != 0u {
        let scale = select(coverage(color), 1.0, straight);
        color = vec4f(encode(color.rgb / scale) * scale, color.a);
    }
    return vec4f(color.rgb * select(1.0, color.a, straight), color.a);
}

fn load(slot: u32, level: i32, texel: vec2i) -> vec4f {
    switch slot {
        case 0u: { return textureLoad(texture_0, texel, level); }
        case 1u: { return textureLoad(texture_1, texel, level); }
        case 2u: { return textureLoad(texture_2, texel, level); }
        case 3u: { return textureLoad(texture_3, texel, level); }
        case 4u: { return textureLoad(texture_4, texel, level); }
        case 5u: { return textureLoad(texture_5, texel, level); }
        case 6u: { return textureLoad(texture_6, texel, level); }
        case 7u: { return textureLoad(texture_7, texel, level); }
        case 8u: { return textureLoad(texture_8, texel, level); }
        case 9u: { return textureLoad(texture_9, texel, level); }
        case 10u: { return textureLoad(texture_10, texel, level); }
        case 11u: { return textureLoad(texture_11, texel, level); }
        case 12u: { return textureLoad(texture_12, texel, level); }
        case 13u: { return textureLoad(texture_13, texel, level); }
        case 14u: { return textureLoad(texture_14, texel, level); }
        default: { return textureLoad(texture_15, texel, level); }
    }
}

// What a premultiplied colour has been multiplied by. Added light has more colour than alpha.
fn coverage(color: vec4f) -> f32 {
    return clamp(max(max(color.r, color.g), max(color.b, color.a)), 1e-6, 1.0);
}

fn decode(srgb: vec3f) -> vec3f {
    return select(pow((srgb + 0.055) / 1.055, vec3f(2.4)), srgb / 12.92, srgb <= vec3f(0.04045));
}

fn encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}
