// Copies of a model, lit by a `shade` that is put after this.

struct MeshVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) glow: vec3f,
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
) -> MeshVaryings {
    let position = origin_and_scale.xyz + rotate(rotation, corner * origin_and_scale.w);
    // The part of the tint over 1 glows, in the tint's own hue.
    let paint = max(tint.rgb, vec3f(0.0));
    let strength = max(max(paint.r, paint.g), max(paint.b, 1.0));
    let albedo = color.rgb * paint / strength;
    let clip = frame.projection * (frame.view * vec4f(position, 1.0));
    let glow = albedo * (strength - 1.0) + emissive * paint;
    return MeshVaryings(clip, position, rotate(rotation, normal), uv, vec4f(albedo, color.a * tint.a), glow);
}

@fragment
fn fragment(in: MeshVaryings) -> @location(0) vec4f {
    var texel = vec4f(1.0);
    if TEXTURED {
        texel = textureSample(image, image_sampler, in.uv);
    }
    let paint = texel.rgb / max(texel.a, 1e-3);
    let light = shade(ShadingPoint(in.position, normalize(in.normal), in.color.rgb * paint, in.glow * paint));
    if TEXTURED && texel.a < 0.5 {
        discard;
    }
    return output(premultiply(vec4f(light, in.color.a)));
}
