// Lights a surface with the sun, its shadows and the lights of particles, then adds the grid and the haze.

struct SceneryUniform {
    world_to_shadow: mat4x4f,
    dim_haze: vec3f,
    bright_haze: vec3f,
    zenith: vec3f,
    // In metres.
    shadow_texel: f32,
    // Metres to what the camera looks at.
    reach: f32,
}

@group(2) @binding(0) var<uniform> scenery: SceneryUniform;
@group(2) @binding(1) var shadow_map: texture_depth_2d;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;

// The colour of the horizon, which is brighter on one side.
fn haze(direction: vec3f) -> vec3f {
    let glow = smoothstep(0.0, 1.0, dot(direction, vec3f(-0.6, 0.0, -0.8)));
    return mix(scenery.dim_haze, scenery.bright_haze, glow * glow);
}

fn sunshine(surface: ShadingPoint) -> f32 {
    // Looking from a little off the surface keeps it from shading itself.
    let lifted = surface.position + (surface.normal * 2.0 + frame.toward_sun) * scenery.shadow_texel;
    let place = (scenery.world_to_shadow * vec4f(lifted, 1.0)).xyz;
    let inside = 1.0 - smoothstep(0.85, 1.0, max(max(abs(place.x), abs(place.y)), place.z));
    if inside <= 0.0 {
        return 1.0;
    }
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    let step = vec2f(0.8, 0.4) / vec2f(textureDimensions(shadow_map));
    let across = vec2f(-step.y, step.x);
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + step, place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - step, place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + across, place.z)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv - across, place.z);
    return mix(1.0, lit / 4.0, inside);
}

// How much of a pixel, which covers `footprint` cells, is on a line of the unit grid.
fn grid(place: vec2f, footprint: vec2f, thickness: f32) -> f32 {
    let width = max(footprint, vec2f(thickness));
    let on = saturate(1.0 - abs(fract(place + 0.5) - 0.5) / width) * thickness / width;
    let blurred = mix(on, vec2f(thickness), smoothstep(vec2f(0.2), vec2f(0.5), footprint));
    return max(blurred.x, blurred.y);
}

fn shade(plain: ShadingPoint) -> vec3f {
    var surface = plain;
    let footprint = fwidth(surface.position.xz);
    if surface.normal.y > 0.999 && abs(surface.position.y) < 0.005 {
        let fine = grid(surface.position.xz, footprint, 0.012);
        let bold = grid(surface.position.xz / 5.0, footprint / 5.0, 0.006);
        surface.albedo *= 1.0 + max(1.1 * fine, 1.8 * bold);
    }
    let light = daylight(surface, sunshine(surface));
    let ray = surface.position - frame.eye;
    let depth = length(ray) / (40.0 + 3.0 * scenery.reach);
    return mix(haze(normalize(ray)), light, exp(-depth * depth));
}
