fn shade(surface: ShadingPoint) -> vec3f {
    return daylight(surface, 1.0);
}
