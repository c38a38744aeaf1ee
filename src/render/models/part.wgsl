// Copies of one part of a model, lit by a `shade` that is put after this. The constants CUT_OUT,
// BLENDED, UNLIT and GLOW_TEXTURED are put in front of it.

// Where CUT_OUT is set, it is absent where its alpha is under `x`.
@group(1) @binding(0) var<uniform> part_cutoff: vec4f;
// Its alpha is premultiplied.
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var emissive_map: texture_2d<f32>;
@group(1) @binding(4) var emissive_sampler: sampler;

struct PartVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Its place in the base map, and then in the emissive map.
    @location(2) uvs: vec4f,
    // The part's own colour times the tint, and its own alpha.
    @location(3) color: vec4f,
    @location(4) emissive: vec3f,
    // The tint's brightness, which is at least 1, and its alpha.
    @location(5) tint: vec2f,
}

fn turned_by(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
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
) -> PartVaryings {
    let position = origin_and_scale.xyz + turned_by(rotation, corner * origin_and_scale.w);
    let paint = max(tint.rgb, vec3f(0.0));
    let strength = max(max(paint.r, paint.g), max(paint.b, 1.0));
    return PartVaryings(
        frame.projection * (frame.view * vec4f(position, 1.0)),
        position,
        turned_by(rotation, normal),
        vec4f(uv, emissive_uv),
        vec4f(color.rgb * paint / strength, color.a),
        emissive * paint,
        vec2f(strength, tint.a),
    );
}

fn base_color(in: PartVaryings) -> vec4f {
    if TEXTURED {
        let texel = textureSample(base_map, base_sampler, in.uvs.xy);
        return in.color * vec4f(texel.rgb / max(texel.a, 1e-3), texel.a);
    }
    return in.color;
}

@fragment
fn fragment(in: PartVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let base = base_color(in);
    var emissive = in.emissive;
    if GLOW_TEXTURED {
        emissive *= textureSample(emissive_map, emissive_sampler, in.uvs.zw).rgb;
    }
    // The part of the tint over 1 glows, in the tint's own hue.
    let lit = select(1.0, 0.0, UNLIT);
    let glow = base.rgb * (in.tint.x - lit) + emissive;
    let normal = normalize(select(-in.normal, in.normal, is_front));
    var light = max(shade(ShadingPoint(in.position, normal, base.rgb * lit, glow)), vec3f(0.0));
    if CUT_OUT && base.a < part_cutoff.x {
        discard;
    }
    if SRGB {
        light = to_srgb(light);
    }
    let alpha = saturate(select(1.0, base.a, BLENDED) * in.tint.y);
    return select(vec4f(light * alpha, alpha), ONE_LAYER, OVERDRAW);
}

// Keeps the holes in a part from casting a shadow.
@fragment
fn cut_out_shadow(in: PartVaryings) {
    if base_color(in).a < part_cutoff.x {
        discard;
    }
}
