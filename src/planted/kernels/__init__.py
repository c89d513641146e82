"""Every compiled loop: arrays in, arrays out."""
