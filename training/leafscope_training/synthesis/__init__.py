"""Makes synthetic pictures for training: image effects, new backgrounds, and style transfer."""
