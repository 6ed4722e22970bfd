"""Training that resumes, and the interface through which every topic model is trained.

Only `neural` and the modules behind it import Keras.
"""
