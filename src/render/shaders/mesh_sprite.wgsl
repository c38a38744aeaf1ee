// Copies of a model, with the material of a sprite.

// A fragment with at least this alpha is drawn with the solid meshes, and writes depth.
const SOLID_ALPHA = 0.995;

struct MeshSpriteVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Its place in the texture, and then in the glow map.
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
    @location(4) glow: vec3f,
    @location(5) @interpolate(flat, either) state: vec4f,
    // In the model's own axes, for the built-in noise.
    @location(6) own_position: vec3f,
    @location(7) own_normal: vec3f,
    @location(8) @interpolate(flat, either) tint: vec4f,
}

fn rotate(by: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(by.xyz, cross(by.xyz, vector) + by.w * vector);
}

@vertex
fn vertex(
    @location(0) origin_and_scale: vec4f,
    @location(1) rotation: vec4f,
    @location(2) tint: vec4f,
    @location(3) corner: vec3f,
    @location(4) normal: vec3f,
    @location(5) uv: vec2f,
    @location(6) color: vec4f,
    @location(7) emissive: vec3f,
    @location(8) emissive_uv: vec2f,
    @location(9) state: vec4f,
) -> MeshSpriteVaryings {
    let position = frame.view * vec4f(origin_and_scale.xyz + rotate(rotation, corner * origin_and_scale.w), 1.0);
    let turned = (frame.view * vec4f(rotate(rotation, normal), 0.0)).xyz;
    return MeshSpriteVaryings(
        frame.projection * position,
        position.xyz,
        turned,
        vec4f(uv, emissive_uv),
        color,
        emissive * tint.rgb,
        state,
        corner * material.noise_scale,
        normal,
        tint,
    );
}

// The noise, cast along each of the model's axes, so that it needs no texture coordinates and has no seam.
fn solid_noise(place: vec3f, normal: vec3f, state: vec4f) -> f32 {
    let heights = vec3f(
        pattern_height(place.zy * vec2f(1.0, -1.0), state),
        pattern_height(place.xz + 0.3, state),
        pattern_height(place.xy * vec2f(1.0, -1.0) + 0.6, state),
    );
    // Weights of unit length keep the contrast that a mean would lose.
    let weights = normalize(normal * normal * normal * normal + 1e-6);
    return clamp(0.5 + dot(heights - 0.5, weights), 0.004, 0.996);
}

@fragment
fn fragment(in: MeshSpriteVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let uv = in.uvs.xy;
    var own = premultiply(in.color);
    if TEXTURED {
        own *= textureSample(image, image_sampler, moved(uv, in.state));
    }
    if material.cutoff > 0.0 {
        own *= select(0.0, 1.0 / own.a, own.a >= material.cutoff);
    }
    let normal = normalize(in.normal);

    var point: MaterialPoint;
    point.pixel = in.clip.xy;
    point.position = in.position;
    point.color = own * premultiply(in.tint);
    point.glow = in.glow;
    if GLOW_TEXTURED {
        point.glow *= textureSample(glow_map, glow_sampler, in.uvs.zw).rgb;
    }
    point.brightness = peak(in.tint.rgb);
    point.uv = uv;
    if NOISE {
        point.height = solid_noise(in.own_position, in.own_normal, in.state);
    } else {
        point.height = pattern_height(uv, in.state);
    }
    point.threshold = in.state.z;
    point.normal = select(-normal, normal, is_front);
    point.outward = normal.xy;

    var color = surface_color(point);
    if material.rim > 0.0 {
        color *= pow(max(1.0 - abs(dot(normal, toward_eye(in.position))), 1e-30), material.rim);
    }
    if (ONLY_SOLID && color.a < SOLID_ALPHA) || (SKIPS_SOLID && color.a >= SOLID_ALPHA) {
        discard;
    }
    return blended(color, point);
}
