"""The ONNX models that ship with smartcas, one for each kind of problem."""
