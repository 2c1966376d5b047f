"""Templates: their manifests, parameters and channels, and rendering them with Jinja."""
