# @package _global_
# What `experiment=quick` means for a network: a third to a half of the training, which is enough to compare two datasets.
count: ${network.quick.count}
network:
  samples: ${network.quick.samples}
  batch: ${network.quick.batch}
