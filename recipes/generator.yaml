# The shipped DCGAN. For your own photos, change `labels`, or remove it to train on them all.
format_version: 1
name: leafscope-generator
task: generation
# Those whose symptoms can still be told at 64 pixels.
labels:
  - citrus/canker
  - citrus/greening
  - coffee/healthy
  - grape/healthy
  - strawberry/healthy
  - strawberry/leaf_scorch
  - tea/gray_blight
  - tea/red_leaf_spot
  - tomato/mosaic_virus
  - tomato/yellow_leaf_curl_virus
passes:
  - network: dcgan
    size: 64
    per_class: 440
    epochs: 22
    batch_size: 32
    optimizer: adam
    learning_rate: 0.0005
    momentum: 0.5
