# The search of the 14-DCNN paper. It gives no ranges for rate and momentum, so those are ours.
format_version: 1
epochs: 100
trials: 24
dimensions:
  optimizer: {choices: [adam, sgd, rmsprop]}
  batch_size: {low: 8, high: 256, step: 8}
  dropout: {low: 0, high: 0.5, step: 0.1}
  learning_rate: {low: 0.00001, high: 0.1, log: true}
  momentum: {low: 0, high: 0.95, step: 0.05}
# What is narrowed after each round. A last round then searches what is left.
narrow:
  - [optimizer, batch_size, dropout]
  - [learning_rate, momentum]
  - [optimizer, batch_size, dropout, learning_rate, momentum]
