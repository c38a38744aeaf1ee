// What every kind of batch shares. The constants TEXTURED and SRGB are put in front of it.

struct FrameUniform {
    view: mat4x4f,
    projection: mat4x4f,
    inverse_projection: mat4x4f,
    eye: vec3f,
    // The height of a pixel in metres, where clip-space w is 1.
    pixel: f32,
    toward_sun: vec3f,
    sunlight: vec3f,
    ambient: vec3f,
}

struct MaterialUniform {
    frames: vec2u,
    facing: u32,
    additive: u32,
    soft: f32,
    tiled: u32,
    padding: vec2u,
}

@group(0) @binding(0) var<uniform> frame: FrameUniform;
@group(1) @binding(0) var<uniform> material: MaterialUniform;
// Its alpha is premultiplied.
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var image_sampler: sampler;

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

// What to write for a premultiplied colour. With an alpha of 0, the blend adds.
fn output(color: vec4f) -> vec4f {
    var light = color.rgb;
    if SRGB {
        light = to_srgb(light / max(color.a, 1e-6)) * color.a;
    }
    return vec4f(light, select(color.a, 0.0, material.additive != 0u));
}

// A sun with a highlight, and ambient light that is stronger from above. `sun` is the share not in shadow.
fn daylight(surface: ShadingPoint, sun: f32) -> vec3f {
    let toward_eye = normalize(frame.eye - surface.position);
    let facing = max(dot(surface.normal, frame.toward_sun), 0.0);
    let highlight = pow(max(dot(surface.normal, normalize(frame.toward_sun + toward_eye)), 1e-4), 40.0);
    let ambient = frame.ambient * (0.75 + 0.25 * surface.normal.y);
    return surface.albedo * (ambient + frame.sunlight * (sun * facing * (1.0 + 0.6 * highlight))) + surface.glow;
}
