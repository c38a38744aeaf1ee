// The camera and the light, which every shader has. The constants SRGB and OVERDRAW are put in front of it.

struct Lamp {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

struct FrameUniform {
    view: mat4x4f,
    projection: mat4x4f,
    inverse_projection: mat4x4f,
    eye: vec3f,
    // The height of a pixel in metres, where clip-space w is 1.
    pixel: f32,
    toward_sun: vec3f,
    up: vec3f,
    sunlight: vec3f,
    ambient: vec3f,
    lamp_count: u32,
    lamps: array<Lamp, 16>,
}

@group(0) @binding(0) var<uniform> frame: FrameUniform;

// A particle has some size, so its light reaches a little round corners, and over the ground that it lies on.
const LAMP_WRAP = 0.2;
// What each fragment adds to the picture when fragments are being counted.
const ONE_LAYER = vec4f(1.0, 0.0, 0.0, 0.0);

// A point on a mesh, for `shade` to light.
struct ShadingPoint {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    glow: vec3f,
}

fn premultiply(color: vec4f) -> vec4f {
    let alpha = saturate(color.a);
    return vec4f(max(color.rgb, vec3f(0.0)) * alpha, alpha);
}

fn to_srgb(linear: vec3f) -> vec3f {
    return select(1.055 * pow(linear, vec3f(1.0 / 2.4)) - 0.055, 12.92 * linear, linear <= vec3f(0.0031308));
}

// A premultiplied colour, as the target holds colours.
fn encoded(color: vec4f) -> vec4f {
    if SRGB {
        return vec4f(to_srgb(color.rgb / max(color.a, 1e-6)) * color.a, color.a);
    }
    return color;
}

// The share of a light that a surface takes. With a `wrap` of 0 that is the cosine, and with 1 it reaches right round.
fn exposure(normal: vec3f, toward_light: vec3f, wrap: f32) -> f32 {
    return saturate((dot(normal, toward_light) + wrap) / (1.0 + wrap));
}

// The ambient light, which is stronger from above, and the lights of particles.
fn fill_light(position: vec3f, normal: vec3f, wrap: f32) -> vec3f {
    var sum = frame.ambient * (0.75 + 0.25 * dot(normal, frame.up));
    for (var index = 0u; index < frame.lamp_count; index++) {
        let lamp = frame.lamps[index];
        let toward = lamp.position - position;
        let distance = max(length(toward), 1e-6);
        let left = saturate(1.0 - distance / lamp.radius);
        sum += lamp.color * (left * left * exposure(normal, toward / distance, max(wrap, LAMP_WRAP)));
    }
    return sum;
}

// All the light, with a highlight from the sun. `sun` is the share not in shadow.
fn daylight(surface: ShadingPoint, sun: f32) -> vec3f {
    let toward_eye = normalize(frame.eye - surface.position);
    let facing = exposure(surface.normal, frame.toward_sun, 0.0);
    let highlight = pow(max(dot(surface.normal, normalize(frame.toward_sun + toward_eye)), 1e-4), 40.0);
    let fill = fill_light(surface.position, surface.normal, 0.0);
    return surface.albedo * (fill + frame.sunlight * (sun * facing * (1.0 + 0.6 * highlight))) + surface.glow;
}
