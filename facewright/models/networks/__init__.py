"""Networks in ONNX files, which run in ONNX Runtime and need no PyTorch."""
