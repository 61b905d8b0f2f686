format_version: 1
name: vgg16
passes:
  - {network: vgg16, size: 128, per_class: 30, epochs: 12, dropout: 0.2, cache_trunk: true}
