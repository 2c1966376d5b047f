"""From stormgen.toml to the scripts that it describes."""
