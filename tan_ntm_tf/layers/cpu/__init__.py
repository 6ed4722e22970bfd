"""TensorFlow kernels that compute the layers' mathematics with less work on a CPU.

They hold no weights. The tests hold their outputs and gradients to the literal layers.
"""
