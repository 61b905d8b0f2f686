# The stage classifier of Sibiya et al. (2021), for a manifest from `leafscope dataset --stages`.
format_version: 1
name: stages
passes:
  - network: vgg16_stages
    size: 224
    cache_trunk: true
    per_class: 400
    epochs: 15
    batch_size: 32
    optimizer: adam
    learning_rate: 0.0001
    schedule: constant
    dropout: 0.2
