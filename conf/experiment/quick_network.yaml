# @package _global_
# What `experiment=quick` means for a network: at most half the training, which is enough to compare two datasets.
count: ${network.quick.count}
network:
  samples: ${network.quick.samples}
  batch: ${network.quick.batch}
