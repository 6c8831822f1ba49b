"""The keyless model: it generates nothing, and quotes passages or fills in templates."""
