"""The measurements in the docs. Each runs through its make target."""

from leafscope.config.libraries import configure_libraries

configure_libraries()  # As the `leafscope` command does, so that its speed is what is measured.
