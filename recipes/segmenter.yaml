# The shipped segmenter. It trains on crops at the scale that it is served at.
format_version: 1
name: leafscope-segmenter
task: segmentation
passes:
  - network: unet
    size: 128
    serving_size: 256
    epochs: 13
    batch_size: 16
    learning_rate: 0.004
    weight_decay: 0.02
