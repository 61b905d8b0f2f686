# The 14-DCNN with the settings that its paper chose.
format_version: 1
name: dcnn
passes:
  - network: dcnn
    size: 128
    epochs: 1000
    batch_size: 32
    optimizer: sgd
    learning_rate: 0.0001
    momentum: 0.9
    schedule: constant
    dropout: 0.2
