"""TAN-NTM: topic attention networks for neural topic modelling, in Keras."""

__version__ = "0.1.0"
