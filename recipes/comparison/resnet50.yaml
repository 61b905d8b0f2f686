format_version: 1
name: resnet50
passes:
  - {network: resnet50, size: 128, per_class: 30, epochs: 12, dropout: 0.2, cache_trunk: true}
