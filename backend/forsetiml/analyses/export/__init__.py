"""A fitted run as one ONNX file, which needs nothing of ours to decide."""
