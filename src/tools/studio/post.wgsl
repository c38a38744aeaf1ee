// Filters over the whole picture.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;
@group(1) @binding(0) var bloom: texture_2d<f32>;

const BLOOM = 0.42;
const VIGNETTE = 0.55;
// A pile of additive sprites can overflow a half float, and would then flood the picture.
const BRIGHTEST = 48.0;

struct PostVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> PostVaryings {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return PostVaryings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn limited(color: vec3f) -> vec3f {
    let finite = min(max(color, vec3f(0.0)), vec3f(6e4));
    return finite / max(peak(finite) / BRIGHTEST, 1.0);
}

fn tap(uv: vec2f, texels: vec2f) -> vec3f {
    return limited(textureSampleLevel(source, source_sampler, uv + texels / vec2f(textureDimensions(source)), 0.0).rgb);
}

// The mean of four taps at the corners of a square.
fn square(uv: vec2f, half: f32) -> vec3f {
    let across = vec2f(half, -half);
    return (tap(uv, vec2f(half)) + tap(uv, vec2f(-half)) + tap(uv, across) + tap(uv, -across)) / 4.0;
}

// What is bright enough to glow, with a soft knee about 1.
@fragment
fn brights(in: PostVaryings) -> @location(0) vec4f {
    let color = square(in.uv, 0.75);
    return vec4f(color * peak(color) / (peak(color) + 1.0), 1.0);
}

@fragment
fn shrink(in: PostVaryings) -> @location(0) vec4f {
    return vec4f(mix(square(in.uv, 1.25), tap(in.uv, vec2f(0.0)), 0.25), 1.0);
}

@fragment
fn swell(in: PostVaryings) -> @location(0) vec4f {
    return vec4f(square(in.uv, 0.6), 1.0);
}

@fragment
fn tone_map(in: PostVaryings) -> @location(0) vec4f {
    let glow = textureSampleLevel(bloom, source_sampler, in.uv, 0.0).rgb;
    let centred = in.uv - 0.5;
    var light = limited(textureLoad(source, vec2u(in.clip.xy), 0).rgb) + glow * BLOOM;
    light *= 1.0 - VIGNETTE * dot(centred, centred);
    // As on film, each channel saturates by itself, so fire runs from red through yellow. The leak between
    // channels takes even a pure colour to white in the end.
    light = mix(light, vec3f(peak(light)), 0.012);
    let mapped = (1.0 - exp(-1.5 * light)) * (light + 0.012) / (light + 0.035);
    let srgb = select(1.055 * pow(mapped, vec3f(1.0 / 2.4)) - 0.055, 12.92 * mapped, mapped <= vec3f(0.0031308));
    // A fixed pattern of under one level hides the bands in the sky.
    let dither = fract(dot(floor(in.clip.xy), vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(srgb + dither / 255.0, 1.0);
}

// Shows a count of fragments, in which each colour stands for four times as many as the one before.
@fragment
fn heat_map(in: PostVaryings) -> @location(0) vec4f {
    let count = textureLoad(source, vec2u(in.clip.xy), 0).r;
    let level = select(count, 1.0 + log2(max(count, 1.0)) / 2.0, count > 1.0);
    var color = mix(vec3f(0.0), vec3f(0.1, 0.2, 0.8), saturate(level));
    color = mix(color, vec3f(0.1, 0.75, 0.2), saturate(level - 1.0));
    color = mix(color, vec3f(1.0, 0.9, 0.1), saturate(level - 2.0));
    color = mix(color, vec3f(1.0, 0.1, 0.1), saturate(level - 3.0));
    return vec4f(mix(color, vec3f(1.0), saturate(level - 4.0)), 1.0);
}
