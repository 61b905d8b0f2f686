"""Data augmentation: makes training photos by basic transforms, a DCGAN or style transfer."""
