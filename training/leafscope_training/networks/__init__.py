"""The networks that a recipe can name, in backend-neutral Keras 3."""
