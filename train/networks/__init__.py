"""Training the detector, landmark and embedding networks. Only the modules that say so import PyTorch."""
