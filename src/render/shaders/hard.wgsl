fn softness(pixel: vec2f, distance: f32) -> f32 {
    return 1.0;
}
