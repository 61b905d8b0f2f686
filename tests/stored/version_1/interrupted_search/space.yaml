format_version: 1
epochs: 4
trials: 3
dimensions:
  optimizer: {choices: [adam, sgd, rmsprop]}
  dropout: {low: 0, high: 0.5, step: 0.1}
  learning_rate: {low: 0.00001, high: 0.1, log: true}
narrow: [[optimizer, dropout], [learning_rate]]
