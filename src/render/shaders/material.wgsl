// The material that quads, ribbons and mesh sprites share. `Variant` puts constants, and the alias Depth, in front.

struct MaterialUniform {
    edge_color: vec4f,
    tile: vec2f,
    pivot: vec2f,
    frames: vec2u,
    facing: u32,
    soft: f32,
    edge: f32,
    lit: f32,
    rim: f32,
    distortion: f32,
    // Repeats of the built-in noise in each unit of a model.
    noise_scale: f32,
    cutoff: f32,
    // What an upright quad stands along.
    up: vec4f,
}

@group(1) @binding(0) var<uniform> material: MaterialUniform;
// Its alpha is premultiplied.
@group(1) @binding(1) var image: texture_2d<f32>;
@group(1) @binding(2) var image_sampler: sampler;
// These two have one channel each.
@group(1) @binding(3) var mask: texture_2d<f32>;
@group(1) @binding(4) var mask_sampler: sampler;
@group(1) @binding(5) var pattern: texture_2d<f32>;
@group(1) @binding(6) var pattern_sampler: sampler;
@group(1) @binding(7) var glow_map: texture_2d<f32>;
@group(1) @binding(8) var glow_sampler: sampler;

@group(2) @binding(0) var scene_depth: Depth;
@group(2) @binding(1) var scene_color: texture_2d<f32>;
@group(2) @binding(2) var scene_sampler: sampler;

// Light passes through smoke and leaves, so they are lit from behind too.
const TRANSLUCENT = 1.0;
// A distortion covers what is behind it fully from this alpha on.
const DISTORTION_COVER = 0.125;

// One fragment, in view space.
struct MaterialPoint {
    pixel: vec2f,
    position: vec3f,
    // The texture times the particle's colour, premultiplied.
    color: vec4f,
    // Light that a model gives off by itself.
    glow: vec3f,
    // The largest part of the particle's colour.
    brightness: f32,
    // Before tiling and scrolling.
    uv: vec2f,
    // The erosion's pattern here, and what it is hidden under.
    height: f32,
    threshold: f32,
    normal: vec3f,
    wrap: f32,
    // The way in which a distortion pushes, with +Y up.
    outward: vec2f,
}

fn is_perspective() -> bool {
    return frame.projection[3].w == 0.0;
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(vec3f(0.0, 0.0, 1.0), -normalize(position), is_perspective());
}

fn metres_per_pixel(position: vec3f) -> f32 {
    return frame.pixel * select(1.0, -position.z, is_perspective());
}

// The normal of something round that faces the camera. `bulge` is 0 at its middle, and a unit vector at its edge.
fn dome(bulge: vec3f, position: vec3f) -> vec3f {
    return bulge + toward_eye(position) * sqrt(max(1.0 - dot(bulge, bulge), 0.05));
}

fn to_world(direction: vec3f) -> vec3f {
    return (vec4f(direction, 0.0) * frame.view).xyz;
}

fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// `state` is a `MaterialState`: the offset, the threshold and the seed.
fn moved(uv: vec2f, state: vec4f) -> vec2f {
    return uv * material.tile - state.xy;
}

fn pattern_height(uv: vec2f, state: vec4f) -> f32 {
    if !ERODED {
        return 1.0;
    }
    let shift = select(vec2f(0.0), state.w * vec2f(1.0, 37.0), NOISE);
    return textureSample(pattern, pattern_sampler, moved(uv, state) + shift).r;
}

// Metres from a point back to what the host has drawn at a pixel.
fn gap_behind(pixel: vec2f, position: vec3f) -> f32 {
    let texel = min(vec2u(max(pixel, vec2f(0.0))), textureDimensions(scene_depth) - 1u);
    let behind = frame.inverse_projection * vec4f(0.0, 0.0, textureLoad(scene_depth, texel, 0).r, 1.0);
    // w is 0 where an infinite projection shows nothing.
    return position.z - behind.z / max(behind.w, 1e-12);
}

fn lighting(point: MaterialPoint) -> vec3f {
    let normal = normalize(to_world(point.normal));
    let sun = frame.sunlight * exposure(normal, frame.toward_sun, point.wrap);
    let light = sun + fill_light(frame.eye + to_world(point.position), normal, point.wrap);
    // The part of a colour that is over 1 glows, as a body's does.
    return mix(vec3f(1.0), light, material.lit / max(point.brightness, 1.0));
}

fn eroded(color: vec4f, height: f32, threshold: f32) -> vec4f {
    let above = height - threshold;
    // The rim grows from nothing, so that none shows before anything is hidden.
    let rim = min(material.edge, threshold);
    let inward = saturate((above + 1e-4) / max(rim, 1e-5));
    // The cut is smoothed over a pixel, except at the end, when nothing may be left.
    let blur = max(min(fwidth(height), 1.0 - threshold), 1e-4);
    let edge = select(color, premultiply(material.edge_color) * color.a, rim > 0.0);
    return mix(edge, color, inward) * saturate(1.0 + above / blur);
}

// The premultiplied colour of a point, once the material has been applied.
fn surface_color(point: MaterialPoint) -> vec4f {
    var color = point.color;
    if LIT {
        color = vec4f(color.rgb * lighting(point), color.a);
    }
    color += vec4f(point.glow * color.a, 0.0);
    if ERODED {
        color = eroded(color, point.height, point.threshold);
    }
    if MASKED {
        color *= textureSample(mask, mask_sampler, point.uv).r;
    }
    if SOFT {
        color *= smoothstep(0.0, 1.0, gap_behind(point.pixel, point.position) / material.soft);
    }
    return color;
}

// What to write for that colour. With an alpha of 0, the blend adds.
fn blended(color: vec4f, point: MaterialPoint) -> vec4f {
    if OVERDRAW {
        return ONE_LAYER;
    }
    let own = encoded(color);
    if !DISTORTS {
        return vec4f(own.rgb, select(own.a, 0.0, ADDS));
    }
    let push = point.outward * (material.distortion * color.a / metres_per_pixel(point.position));
    var source = point.pixel - push * vec2f(1.0, -sign(frame.projection[1].y));
    // What stands in front of it must not be smeared into it.
    if HAS_DEPTH && gap_behind(source, point.position) < 0.0 {
        source = point.pixel;
    }
    let behind = textureSampleLevel(scene_color, scene_sampler, source / vec2f(textureDimensions(scene_color)), 0.0);
    return vec4f(behind.rgb * (1.0 - own.a + own.rgb), 1.0) * saturate(color.a / DISTORTION_COVER);
}
