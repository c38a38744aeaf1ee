// Fades a sprite as it nears what is behind it. The alias Depth is put in front of this.

@group(2) @binding(0) var scene_depth: Depth;

fn softness(pixel: vec2f, distance: f32) -> f32 {
    let depth = textureLoad(scene_depth, min(vec2u(pixel), textureDimensions(scene_depth) - 1u), 0).r;
    let behind = frame.inverse_projection * vec4f(0.0, 0.0, depth, 1.0);
    // w is 0 where an infinite projection shows nothing.
    return smoothstep(0.0, 1.0, (-behind.z / max(behind.w, 1e-12) - distance) / material.soft);
}
