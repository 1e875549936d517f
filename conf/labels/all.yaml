maps: [depth, normals, albedo, segmentation, instances, correspondence, alpha]
