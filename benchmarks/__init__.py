"""The measurements in the docs. Each runs through its make target."""
