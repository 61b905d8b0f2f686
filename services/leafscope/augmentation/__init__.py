"""New training photos from old ones: basic transforms, a DCGAN, and style transfer."""
