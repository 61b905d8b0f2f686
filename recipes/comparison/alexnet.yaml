format_version: 1
name: alexnet
passes:
  - {network: alexnet, size: 128, per_class: 30, epochs: 6, batch_size: 64, learning_rate: 0.0005, dropout: 0.2}
